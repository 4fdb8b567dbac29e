# ARM types with the default image, and an ARM image with the default type.
resource "aws_eks_node_group" "default_image" {
  cluster_name   = "demo"
  node_role_arn  = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids     = ["subnet-a"]
  instance_types = ["m5.large", "t4g.medium"] # expect: error

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}

resource "aws_eks_node_group" "default_type" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-a"]
  ami_type      = "AL2023_ARM_64_STANDARD" # expect: error

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}
