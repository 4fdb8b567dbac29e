# Terraform never compares the version.
resource "aws_eks_node_group" "general" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-a"]
  launch_template {
    id      = "lt-1"
    version = "$Default"
  }
  lifecycle {
    ignore_changes = [launch_template[0].version]
  }

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}
