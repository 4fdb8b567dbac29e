# One role goes, and a different one comes.
resource "aws_iam_role" "other" {
  assume_role_policy = jsonencode({ Statement = [] })
  name               = "other"
}
