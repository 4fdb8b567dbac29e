# The API's spelling, a public range, and PRESERVE on update.
resource "aws_eks_cluster" "demo" {
  name     = "demo"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  vpc_config {
    subnet_ids          = ["subnet-a", "subnet-b"]
    public_access_cidrs = ["0.0.0.0/0"]
  }
}

resource "aws_eks_node_group" "general" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-a"]
  taint {
    key    = "batch"
    effect = "NO_SCHEDULE"
  }

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}

resource "aws_eks_addon" "coredns" {
  cluster_name                = aws_eks_cluster.demo.name
  addon_name                  = "coredns"
  resolve_conflicts_on_update = "PRESERVE"
}
