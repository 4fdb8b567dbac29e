# The host comes from a data source that any change puts off, and the exec API is gone.
resource "aws_eks_cluster" "demo" {
  name     = "demo"
  role_arn = "arn:aws:iam::123456789012:role/cluster"

  vpc_config {
    subnet_ids = ["subnet-a", "subnet-b"]
  }
}

data "aws_eks_cluster" "demo" {
  name       = "demo"
  depends_on = [aws_eks_cluster.demo] # expect: warning
}

provider "helm" {
  kubernetes = {
    host = data.aws_eks_cluster.demo.endpoint
    exec = { api_version = "client.authentication.k8s.io/v1alpha1", command = "aws" } # expect: error
  }
}

resource "helm_release" "apps" {}
