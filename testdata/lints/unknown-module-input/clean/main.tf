# The name is right for this version, and nothing is known of the other module.
module "eks" {
  source       = "terraform-aws-modules/eks/aws"
  version      = "~> 20.0"
  cluster_name = "demo"
}

module "other" {
  source   = "example/other/aws"
  anything = true
}
