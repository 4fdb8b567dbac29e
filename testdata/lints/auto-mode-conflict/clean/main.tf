# All three are on, with no bootstrap.
resource "aws_eks_cluster" "demo" {
  name                          = "demo"
  role_arn                      = "arn:aws:iam::123456789012:role/cluster"
  bootstrap_self_managed_addons = false
  compute_config {
    enabled = true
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
