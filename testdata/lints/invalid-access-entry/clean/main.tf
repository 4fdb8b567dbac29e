# An SSO role with its path, and a node entry that EKS fills in.
resource "aws_eks_access_entry" "sso" {
  cluster_name      = "demo"
  principal_arn     = "arn:aws:iam::123456789012:role/aws-reserved/sso.amazonaws.com/AWSReservedSSO_Admin_0123"
  kubernetes_groups = ["admins"]
}

resource "aws_eks_access_entry" "nodes" {
  cluster_name  = "demo"
  principal_arn = "arn:aws:iam::123456789012:role/nodes"
  type          = "EC2_LINUX"
}
