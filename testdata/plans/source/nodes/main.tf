resource "aws_eks_node_group" "general" {
  for_each = { a = "$Latest" }

  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-a"]

  launch_template {
    name    = "nodes"
    version = each.value
  }

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}

resource "aws_cloudformation_stack" "usage" {
  name          = "usage"
  template_body = "{}"
  tags          = { Asset = "" }
}
