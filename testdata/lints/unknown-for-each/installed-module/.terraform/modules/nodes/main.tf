variable "policies" {}

resource "terraform_data" "attachment" {
  for_each = toset(var.policies)
}
