# In extended support, and newer than the calendar.
resource "aws_eks_cluster" "extended" {
  name     = "extended"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  version  = "1.32"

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
