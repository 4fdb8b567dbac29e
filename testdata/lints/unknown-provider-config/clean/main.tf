# The normal pattern on a first apply.
resource "aws_eks_cluster" "demo" {
  name     = "demo"
  role_arn = "arn:aws:iam::123456789012:role/cluster"

  vpc_config {
    subnet_ids = ["subnet-a", "subnet-b"]
  }
}

provider "kubernetes" {
  host = aws_eks_cluster.demo.endpoint
}

resource "kubernetes_namespace" "apps" {
  metadata {
    name = "apps"
  }
}
