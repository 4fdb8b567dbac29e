# The partition is unknown, so the attachment is replaced create-first.
resource "terraform_data" "gate" {}

data "aws_partition" "current" {
  depends_on = [terraform_data.gate] # expect: error
}

resource "aws_iam_role" "nodes" {
  assume_role_policy = jsonencode({ Statement = [] })
  name               = "nodes"
}

resource "aws_iam_role_policy_attachment" "cni" {
  role       = aws_iam_role.nodes.name
  policy_arn = "arn:${data.aws_partition.current.partition}:iam::aws:policy/AmazonEKS_CNI_Policy"

  lifecycle {
    create_before_destroy = true
  }
}
