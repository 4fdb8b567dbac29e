# EC2 takes any character, and IAM takes any letter.
resource "aws_vpc" "main" {
  tags = { Owners = "a, b" }
}

resource "aws_iam_role" "nodes" {
  assume_role_policy = jsonencode({ Statement = [] })
  tags               = { "Équipe" = "données 1:/=+-@" }
}
