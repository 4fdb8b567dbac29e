# Terraform 1.12 would stop at the false operand.
resource "terraform_data" "first" {}

resource "terraform_data" "second" {
  count = false && terraform_data.first.id == "" ? 1 : 0 # expect: error
}
