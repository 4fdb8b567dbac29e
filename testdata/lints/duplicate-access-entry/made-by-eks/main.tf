# EKS makes entries for a managed group's role and for the creator.
data "aws_caller_identity" "current" {}

resource "aws_eks_cluster" "demo" {
  name     = "demo"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  access_config {
    authentication_mode                         = "API"
    bootstrap_cluster_creator_admin_permissions = true
  }

  vpc_config {
    subnet_ids = ["subnet-a", "subnet-b"]
  }
}

resource "aws_eks_node_group" "general" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-a"]

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}

resource "aws_eks_access_entry" "nodes" {
  cluster_name  = "demo"
  principal_arn = aws_eks_node_group.general.node_role_arn # expect: error
}

resource "aws_eks_access_entry" "creator" {
  cluster_name  = "demo"
  principal_arn = data.aws_caller_identity.current.arn # expect: error
}
