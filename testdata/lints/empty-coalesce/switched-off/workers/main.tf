variable "create" {}

variable "id" {}

resource "terraform_data" "group" {
  count = var.create ? 1 : 0
}

output "id" {
  value = coalesce(join("", terraform_data.group[*].id), var.id)
}
