# What a kubelet may set, a look-alike domain, and a taint.
resource "aws_eks_node_group" "general" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-a"]
  labels        = { "node.kubernetes.io/lifecycle" = "spot", "kubernetes.io/arch" = "amd64", "notk8s.io/a" = "b" }
  taint {
    key    = "node-role.kubernetes.io/worker"
    effect = "NO_SCHEDULE"
  }

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}
