# AL2023, a group pinned to 1.32, and no AMI type.
resource "aws_eks_node_group" "current" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-a"]
  ami_type      = "AL2023_x86_64_STANDARD"
  version       = "1.34"

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}

resource "aws_eks_node_group" "pinned" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-a"]
  ami_type      = "AL2_x86_64"
  version       = "1.32"

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}

resource "aws_eks_node_group" "unset" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-a"]
  version       = "1.34"

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}
