# The lock file selects AWS 6 and Helm 3.
resource "aws_eks_addon" "dns" {
  resolve_conflicts = "OVERWRITE" # expect: error
}

resource "helm_release" "chart" {
  set { # expect: error
    name  = "a"
    value = "b"
  }
}

module "eks" { # expect: error
  source  = "terraform-aws-modules/eks/aws"
  version = "19.21.0"
}
