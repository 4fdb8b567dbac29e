# The name is known, so the data source does not wait.
locals {
  name = aws_eks_cluster.demo.name
}

resource "aws_eks_cluster" "demo" {
  name     = "demo"
  role_arn = "arn:aws:iam::123456789012:role/cluster"

  vpc_config {
    subnet_ids = ["subnet-a", "subnet-b"]
  }
}

data "aws_eks_cluster" "demo" {
  name = local.name # expect: error
}
