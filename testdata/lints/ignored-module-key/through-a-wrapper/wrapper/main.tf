variable "groups" {}

module "nodes" {
  source = "./nodes"
  groups = { for name, group in var.groups : name => group if group.enabled }
}
