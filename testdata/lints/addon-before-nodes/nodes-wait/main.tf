# The nodes wait for the add-on, which needs them.
resource "aws_eks_cluster" "demo" {
  name     = "demo"
  role_arn = "arn:aws:iam::123456789012:role/cluster"

  vpc_config {
    subnet_ids = ["subnet-a", "subnet-b"]
  }
}

resource "aws_eks_addon" "coredns" {
  cluster_name = aws_eks_cluster.demo.name
  addon_name   = "coredns" # expect: error
}

resource "aws_eks_node_group" "general" {
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-a"]
  cluster_name  = aws_eks_cluster.demo.name
  depends_on    = [aws_eks_addon.coredns]

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}
