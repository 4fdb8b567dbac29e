# Something else may install a CNI.
resource "aws_eks_cluster" "demo" {
  name                          = "demo"
  role_arn                      = "arn:aws:iam::123456789012:role/cluster"
  bootstrap_self_managed_addons = false # expect: warning

  vpc_config {
    subnet_ids = ["subnet-a", "subnet-b"]
  }
}

resource "aws_eks_node_group" "general" {
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-a"]
  cluster_name  = aws_eks_cluster.demo.name

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}
