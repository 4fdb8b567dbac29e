terraform {
  required_providers {
    helm = { source = "hashicorp/helm", version = "2.17.0" }
  }
}

module "helm" {
  source   = "../modules/helm"
  for_each = { known = "known", unknown = uuid() }
  text     = each.value
}
