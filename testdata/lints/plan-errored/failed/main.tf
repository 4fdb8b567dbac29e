# Terraform saves the plan although it fails.
resource "terraform_data" "first" {}

resource "terraform_data" "second" {
  for_each = toset([terraform_data.first.id])
}
