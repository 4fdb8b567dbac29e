# The minimum is above the desired size.
resource "aws_eks_node_group" "general" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-a"]
  scaling_config {
    min_size     = 3 # expect: error
    desired_size = 1
    max_size     = 5
  }
}
