# One principal in two entries.
resource "aws_eks_access_entry" "first" {
  cluster_name  = "demo"
  principal_arn = "arn:aws:iam::123456789012:role/admin"
}

resource "aws_eks_access_entry" "second" {
  cluster_name  = "demo"
  principal_arn = "arn:aws:iam::123456789012:role/admin" # expect: error
}
