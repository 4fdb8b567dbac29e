# CONFIG_MAP cannot become API at once.
resource "aws_eks_cluster" "demo" {
  name     = "demo"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  access_config {
    authentication_mode                         = "API" # expect: error
    bootstrap_cluster_creator_admin_permissions = true
  }

  vpc_config {
    subnet_ids = ["subnet-a", "subnet-b"]
  }
}
