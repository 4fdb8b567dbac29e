# A number that survives, and a version newer than the calendar.
resource "aws_eks_cluster" "number" {
  name     = "number"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  version  = 1.33

  vpc_config {
    subnet_ids = ["subnet-a", "subnet-b"]
  }
}

resource "aws_eks_cluster" "future" {
  name     = "future"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  version  = "1.50"

  vpc_config {
    subnet_ids = ["subnet-a", "subnet-b"]
  }
}
