# CUSTOM goes with an image, 0 is no disk size, and without a template anything goes.
resource "aws_launch_template" "nodes" {
  image_id = "ami-1"
}

resource "aws_eks_node_group" "custom" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-a"]
  ami_type      = "CUSTOM"
  disk_size     = 0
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

resource "aws_eks_node_group" "plain" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-a"]
  disk_size     = 50
  remote_access {
    ec2_ssh_key = "admin"
  }

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}
