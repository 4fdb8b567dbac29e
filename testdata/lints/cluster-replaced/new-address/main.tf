# The block was renamed.
resource "aws_eks_cluster" "renamed" {
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  name     = "demo"

  vpc_config {
    subnet_ids = ["subnet-a", "subnet-b"]
  }
}
