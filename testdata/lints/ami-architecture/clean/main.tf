# g5 is x86, a family outside the table, and a template that may have its own image.
resource "aws_eks_node_group" "gpu" {
  cluster_name   = "demo"
  node_role_arn  = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids     = ["subnet-a"]
  instance_types = ["g5.xlarge", "g4dn.xlarge", "m99g.large"]

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}

resource "aws_eks_node_group" "custom" {
  cluster_name   = "demo"
  node_role_arn  = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids     = ["subnet-a"]
  instance_types = ["m7g.large"]
  launch_template {
    id      = "lt-1"
    version = "1"
  }

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}
