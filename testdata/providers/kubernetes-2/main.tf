terraform {
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes", version = "2.38.0" }
  }
}

module "kubernetes" {
  source   = "../modules/kubernetes"
  for_each = { known = "known", unknown = uuid() }
  text     = each.value
}
