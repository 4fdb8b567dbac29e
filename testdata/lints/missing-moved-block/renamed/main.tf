# One role at two addresses.
resource "aws_iam_role" "renamed" { # expect: warning
  assume_role_policy = jsonencode({ Statement = [] })
  name               = "nodes"
}
