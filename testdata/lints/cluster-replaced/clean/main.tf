# A change in place.
resource "aws_eks_cluster" "demo" {
  name     = "demo"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  tags     = { Team = "a" }

  vpc_config {
    subnet_ids = ["subnet-a", "subnet-b"]
  }
}
