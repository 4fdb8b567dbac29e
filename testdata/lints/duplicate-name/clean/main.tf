# Another region, and counts that exclude each other.
resource "aws_cloudwatch_log_group" "east" {
  name = "cluster"
}

resource "aws_cloudwatch_log_group" "west" {
  name   = "cluster"
  region = "us-west-2"
}

resource "aws_iam_role" "on" {
  assume_role_policy = jsonencode({ Statement = [] })
  name               = "nodes"
}

resource "aws_iam_role" "off" {
  assume_role_policy = jsonencode({ Statement = [] })
  count              = 0
  name               = "nodes"
}
