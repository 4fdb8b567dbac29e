resource "aws_iam_role" "nodes" {
  assume_role_policy = jsonencode({ Statement = [] })
  name               = "nodes"
}

resource "aws_iam_role_policy_attachment" "cni" {
  role       = aws_iam_role.nodes.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy"
}
