# A direct reference waits, and a token needs no cluster.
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
  name = aws_eks_cluster.demo.name
}

data "aws_eks_cluster_auth" "demo" {
  name = local.name
}
