# A version 17 key, through a local and merge.
locals {
  sizes = {
    min_capacity = 3 # expect: warning
    max_size     = 5
  }
}

module "eks" {
  source  = "terraform-aws-modules/eks/aws"
  version = "20.37.2"

  eks_managed_node_groups = { general = merge(local.sizes, { labels = { any = "key" } }) }
}
