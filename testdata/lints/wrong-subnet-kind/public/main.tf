# The subnet is routed to an internet gateway, whatever its name says.
resource "aws_subnet" "private" {}

resource "aws_internet_gateway" "main" {}

resource "aws_route_table" "main" {
  route {
    cidr_block = "0.0.0.0/0"
    gateway_id = aws_internet_gateway.main.id
  }
}

resource "aws_route_table_association" "main" {
  subnet_id      = aws_subnet.private.id
  route_table_id = aws_route_table.main.id
}

resource "aws_eks_node_group" "general" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = [aws_subnet.private.id] # expect: error

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}

resource "aws_eks_fargate_profile" "jobs" {
  subnet_ids = [aws_subnet.private.id] # expect: error
}
