# Another cluster, an entry that comes before its group, and an import.
resource "aws_eks_access_entry" "nodes" {
  cluster_name  = "demo"
  principal_arn = "arn:aws:iam::123456789012:role/nodes"
}

resource "aws_eks_node_group" "general" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-a"]
  depends_on    = [aws_eks_access_entry.nodes]

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}

resource "aws_eks_access_entry" "elsewhere" {
  cluster_name  = "other"
  principal_arn = "arn:aws:iam::123456789012:role/nodes"
}

resource "aws_eks_access_entry" "imported" {
  cluster_name  = "demo"
  principal_arn = "arn:aws:iam::123456789012:role/nodes"
}

import {
  to = aws_eks_access_entry.imported
  id = "demo:arn:aws:iam::123456789012:role/nodes"
}
