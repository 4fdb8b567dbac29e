# Nothing gives this run access.
resource "aws_eks_cluster" "demo" {
  name     = "demo"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  access_config {
    authentication_mode                         = "API"
    bootstrap_cluster_creator_admin_permissions = false # expect: warning
  }

  vpc_config {
    subnet_ids = ["subnet-a", "subnet-b"]
  }
}

provider "kubernetes" {
  host = aws_eks_cluster.demo.endpoint
}

resource "kubernetes_namespace" "apps" {}
