# A number loses its zero, and EKS takes no patch version.
resource "aws_eks_cluster" "number" {
  name     = "number"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  version  = 1.30 # expect: error

  vpc_config {
    subnet_ids = ["subnet-a", "subnet-b"]
  }
}

resource "aws_eks_cluster" "patch" {
  name     = "patch"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  version  = "1.34.1" # expect: error

  vpc_config {
    subnet_ids = ["subnet-a", "subnet-b"]
  }
}
