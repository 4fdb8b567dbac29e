# Values that the provider or EKS never takes.
resource "aws_eks_cluster" "demo" {
  name     = "demo"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  vpc_config {
    subnet_ids          = ["subnet-a", "subnet-b"]
    public_access_cidrs = ["10.1.0.0/16"] # expect: error
  }
}

resource "aws_eks_node_group" "general" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-a"]
  scaling_config {
    min_size     = 0
    desired_size = 0
    max_size     = 0 # expect: error
  }
  taint {
    key    = "batch"
    effect = "NoSchedule" # expect: error
  }
}

resource "aws_eks_addon" "coredns" {
  cluster_name                = aws_eks_cluster.demo.name
  addon_name                  = "coredns"
  resolve_conflicts_on_create = "PRESERVE" # expect: error
}
