# The add-on waits for the nodes.
resource "aws_eks_cluster" "demo" {
  name                          = "demo"
  role_arn                      = "arn:aws:iam::123456789012:role/cluster"
  bootstrap_self_managed_addons = false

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

resource "aws_eks_addon" "vpc-cni" {
  cluster_name = aws_eks_cluster.demo.name
  addon_name   = "vpc-cni" # expect: error
  depends_on   = [aws_eks_node_group.general]
}
