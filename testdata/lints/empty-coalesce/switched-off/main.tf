# The resource is off, and the caller passes an empty id.
module "workers" {
  source = "./workers"
  create = false
  id     = "" # expect: error
}
