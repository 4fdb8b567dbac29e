# An entry gives somebody access.
resource "aws_eks_cluster" "demo" {
  name     = "demo"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  access_config {
    authentication_mode                         = "API"
    bootstrap_cluster_creator_admin_permissions = false
  }

  vpc_config {
    subnet_ids = ["subnet-a", "subnet-b"]
  }
}

resource "aws_eks_access_entry" "admin" {
  cluster_name  = "demo"
  principal_arn = "arn:aws:iam::123456789012:role/admin"
}

provider "kubernetes" {
  host = aws_eks_cluster.demo.endpoint
}

resource "kubernetes_namespace" "apps" {}
