# One tag is nulled, and the other group is not attached.
resource "aws_eks_cluster" "demo" {
  name     = "demo"
  role_arn = "arn:aws:iam::123456789012:role/cluster"

  vpc_config {
    subnet_ids = ["subnet-a", "subnet-b"]
  }
}

resource "aws_security_group" "nodes" {
  tags = { "kubernetes.io/cluster/demo" = null }
}

resource "aws_security_group" "spare" {
  tags = { "kubernetes.io/cluster/demo" = "owned" }
}

resource "aws_launch_template" "nodes" {
  vpc_security_group_ids = [aws_security_group.nodes.id, aws_eks_cluster.demo.vpc_config[0].cluster_security_group_id]
}
