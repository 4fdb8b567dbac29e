# The constraint keeps the old provider.
terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 5.0" }
  }
}

resource "aws_eks_addon" "dns" {
  resolve_conflicts = "OVERWRITE"
}

module "eks" {
  source  = "terraform-aws-modules/eks/aws"
  version = "19.21.0"
}
