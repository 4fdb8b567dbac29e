# One flag alone, and all three with the default bootstrap.
resource "aws_eks_cluster" "partial" {
  name     = "partial"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  compute_config {
    enabled = true # expect: error
  }

  vpc_config {
    subnet_ids = ["subnet-a", "subnet-b"]
  }
}

resource "aws_eks_cluster" "bootstrapped" {
  name     = "bootstrapped"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  compute_config {
    enabled = true # expect: error
  }
  kubernetes_network_config {
    elastic_load_balancing {
      enabled = true
    }
  }
  storage_config {
    block_storage {
      enabled = true
    }
  }

  vpc_config {
    subnet_ids = ["subnet-a", "subnet-b"]
  }
}
