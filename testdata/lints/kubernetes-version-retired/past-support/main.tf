# Extended support ended in July 2026.
resource "aws_eks_cluster" "demo" {
  name     = "demo"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  version  = "1.30" # expect: warning

  vpc_config {
    subnet_ids = ["subnet-a", "subnet-b"]
  }
}
