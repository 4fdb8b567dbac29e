variable "group" {}

variable "network" {
  type = object({ id = string })
}

resource "terraform_data" "nodes" {
  count = var.group.create ? 1 : 0
  input = try(var.group.size, 1)
}
