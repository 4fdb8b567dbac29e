# EKS cannot merge a bare script with its bootstrap.
resource "aws_launch_template" "nodes" {
  user_data = base64encode("#!/bin/bash\necho hello") # expect: error
}

resource "aws_eks_node_group" "general" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-a"]
  launch_template {
    id      = aws_launch_template.nodes.id
    version = "1"
  }

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}
