# Reserved domains, and an empty value.
resource "aws_eks_node_group" "general" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-a"]
  labels = {
    "node-role.kubernetes.io/worker" = "true" # expect: error
    "eks.amazonaws.com/tier"         = "a"    # expect: error
    tier                             = ""     # expect: error
  }

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}
