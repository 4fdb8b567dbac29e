# The policy really changes.
resource "aws_iam_role" "nodes" {
  assume_role_policy = jsonencode({ Statement = [] })
  name               = "nodes"
}

resource "aws_iam_policy" "own" {
  policy = jsonencode({ Statement = [] })
}

resource "aws_iam_role_policy_attachment" "cni" {
  role       = aws_iam_role.nodes.name
  policy_arn = aws_iam_policy.own.arn

  lifecycle {
    create_before_destroy = true
  }
}
