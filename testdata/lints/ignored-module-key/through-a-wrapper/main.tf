# The wrapper reads one key, the type keeps another, and nothing reads the third.
variable "groups" {}

module "wrapper" {
  source = "./wrapper"
  groups = var.groups
}
