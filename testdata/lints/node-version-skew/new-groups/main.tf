# A new group behind its cluster, and a release for another version.
resource "aws_eks_cluster" "demo" {
  name     = "demo"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  version  = "1.34"

  vpc_config {
    subnet_ids = ["subnet-a", "subnet-b"]
  }
}

resource "aws_eks_node_group" "behind" {
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-a"]
  cluster_name  = aws_eks_cluster.demo.name
  version       = "1.33" # expect: error

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}

resource "aws_eks_node_group" "released" {
  node_role_arn   = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids      = ["subnet-a"]
  cluster_name    = aws_eks_cluster.demo.name
  version         = "1.34"
  release_version = "1.33.5-20251001" # expect: error

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}
