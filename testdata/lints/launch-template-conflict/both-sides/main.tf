# Settings that belong in the template, or clash with it.
resource "aws_launch_template" "nodes" {
  image_id = "ami-1"
  instance_market_options {
    market_type = "spot" # expect: error
  }
}

resource "aws_eks_node_group" "general" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-a"]
  disk_size     = 50                       # expect: error
  ami_type      = "AL2023_x86_64_STANDARD" # expect: error
  remote_access {                          # expect: error
    ec2_ssh_key = "admin"
  }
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
