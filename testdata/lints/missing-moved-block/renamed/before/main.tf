resource "aws_iam_role" "nodes" {
  assume_role_policy = jsonencode({ Statement = [] })
  name               = "nodes"
}
