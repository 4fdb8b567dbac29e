# A read inside try, and an address in a moved block.
module "eks" {
  source  = "terraform-aws-modules/eks/aws"
  version = "18.31.2"
}

output "group" {
  value = try(module.eks.worker_security_group_id, module.eks.node_security_group_id)
}

moved {
  from = module.eks.aws_iam_role.cluster
  to   = module.eks.aws_iam_role.this
}
