# MIME, TOML for Bottlerocket, and a script for the user's own image.
resource "aws_launch_template" "nodes" {
  for_each  = { mime = "Content-Type: multipart/mixed", toml = "[settings]", own = "#!/bin/bash" }
  name      = "nodes-${each.key}"
  image_id  = each.key == "own" ? "ami-1" : null
  user_data = base64encode(each.value)
}

resource "aws_eks_node_group" "general" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-a"]
  for_each      = { mime = "AL2023_x86_64_STANDARD", toml = "BOTTLEROCKET_x86_64", own = "CUSTOM" }
  ami_type      = each.value
  launch_template {
    name    = aws_launch_template.nodes[each.key].name
    version = "1"
  }

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}
