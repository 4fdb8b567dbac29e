# The rule admits a group that the nodes do not have.
resource "aws_security_group" "cluster" {}

resource "aws_security_group" "nodes" {}

resource "aws_security_group" "storage" {
  ingress {
    protocol        = "tcp"
    from_port       = 2049
    to_port         = 2049
    security_groups = [aws_security_group.cluster.id]
  }
}

resource "aws_launch_template" "nodes" {
  vpc_security_group_ids = [aws_security_group.nodes.id]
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

resource "aws_efs_mount_target" "main" {
  security_groups = [aws_security_group.storage.id] # expect: warning
}
