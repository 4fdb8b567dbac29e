# AL2023 without a launch template has a hop limit of 1.
resource "aws_eks_cluster" "demo" {
  name     = "demo"
  role_arn = "arn:aws:iam::123456789012:role/cluster"

  vpc_config {
    subnet_ids = ["subnet-a", "subnet-b"]
  }
}

resource "aws_eks_node_group" "general" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-a"]
  ami_type      = "AL2023_x86_64_STANDARD"

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}

resource "aws_eks_addon" "aws-ebs-csi-driver" {
  cluster_name = aws_eks_cluster.demo.name
  addon_name   = "aws-ebs-csi-driver" # expect: warning
}

resource "helm_release" "controller" {
  name  = "controller"
  chart = "aws-load-balancer-controller" # expect: warning
  set   = [{ name = "clusterName", value = "demo" }]
}
