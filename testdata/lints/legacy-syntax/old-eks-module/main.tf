# Known from the table of names, before the module is installed.
module "eks" { # expect: error
  source  = "terraform-aws-modules/eks/aws"
  version = "4.0.2"
}
