# An ordinary upgrade.
resource "aws_eks_cluster" "demo" {
  name     = "demo"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  version  = "1.34"

  vpc_config {
    subnet_ids = ["subnet-a", "subnet-b"]
  }
}
