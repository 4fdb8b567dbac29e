terraform {
  required_providers {
    helm = { source = "hashicorp/helm", version = "3.1.1" }
  }
}

module "helm" {
  source   = "../modules/helm"
  for_each = { known = "known", unknown = uuid() }
  text     = each.value
}
