# The table knows what version 21 removed. A name that no version has may be newer than the table.
module "eks" {
  source  = "terraform-aws-modules/eks/aws"
  version = "~> 21.0"

  cluster_name = "demo" # expect: error
  from_future  = true   # expect: warning
}
