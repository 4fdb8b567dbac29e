# Version 19 gives this output only on Outposts.
module "eks" {
  source  = "terraform-aws-modules/eks/aws"
  version = "19.21.0"
}

data "aws_eks_cluster_auth" "demo" {
  name = module.eks.cluster_id # expect: error
}
