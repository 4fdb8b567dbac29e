# What aws-auth took, and access entries do not.
resource "aws_eks_access_entry" "masters" {
  cluster_name      = "demo"
  principal_arn     = "arn:aws:iam::123456789012:role/masters"
  kubernetes_groups = ["system:masters"] # expect: error
}

resource "aws_eks_access_entry" "session" {
  cluster_name  = "demo"
  principal_arn = "arn:aws:sts::123456789012:assumed-role/admin/ana" # expect: error
}

resource "aws_eks_access_entry" "sso" {
  cluster_name  = "demo"
  principal_arn = "arn:aws:iam::123456789012:role/AWSReservedSSO_Admin_0123" # expect: error
}

resource "aws_eks_access_entry" "named" {
  cluster_name  = "demo"
  principal_arn = "arn:aws:iam::123456789012:role/named"
  user_name     = "eks:admin" # expect: error
}

resource "aws_eks_access_entry" "nodes" {
  cluster_name      = "demo"
  principal_arn     = "arn:aws:iam::123456789012:role/nodes"
  type              = "EC2_LINUX"
  kubernetes_groups = ["workers"] # expect: error
}
