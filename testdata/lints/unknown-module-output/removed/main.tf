# Version 18 renamed it.
module "eks" {
  source = "git::https://github.com/terraform-aws-modules/terraform-aws-eks.git?ref=v18.31.2"
}

output "group" {
  value = module.eks.worker_security_group_id # expect: error
}
