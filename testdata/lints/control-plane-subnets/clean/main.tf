# A zone's name proves nothing, and nodes may be in one zone.
resource "aws_subnet" "main" {
  for_each          = toset(["us-east-1a", "us-east-1e"])
  vpc_id            = "vpc-1"
  availability_zone = each.key
}

resource "aws_eks_cluster" "demo" {
  name     = "demo"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  vpc_config {
    subnet_ids = values(aws_subnet.main)[*].id
  }
}

resource "aws_eks_node_group" "general" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-a"]

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}
