# A key that is read only under another setting, one that the root reads itself, and a whole resource.
locals {
  group = { create = false, size = 1, team = "a" }
}

resource "terraform_data" "network" {
  input = local.group.team
}

module "nodes" {
  source  = "./nodes"
  group   = local.group
  network = terraform_data.network
}
