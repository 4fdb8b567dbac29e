# A comma on a role, a long value, and metadata tags on nodes.
resource "aws_iam_role" "nodes" {
  assume_role_policy = jsonencode({ Statement = [] })
  tags               = { Owners = "a, b" } # expect: error
}

resource "aws_vpc" "main" {
  tags = { Notes = format("%0300d", 1) } # expect: error
}

resource "aws_launch_template" "nodes" {
  metadata_options {
    instance_metadata_tags = "enabled" # expect: warning
  }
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
