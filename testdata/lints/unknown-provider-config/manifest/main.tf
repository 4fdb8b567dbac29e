# The manifest needs an API server that does not exist yet.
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

resource "kubernetes_manifest" "apps" { # expect: error
  manifest = { apiVersion = "v1", kind = "Namespace", metadata = { name = "apps" } }
}
