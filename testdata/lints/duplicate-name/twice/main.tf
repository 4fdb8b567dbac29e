# IAM names are shared by all regions, and do not differ by case.
resource "aws_cloudwatch_log_group" "first" {
  name = "/aws/eks/demo/cluster"
}

resource "aws_cloudwatch_log_group" "second" {
  name = "/aws/eks/demo/cluster" # expect: error
}

resource "aws_iam_role" "first" {
  assume_role_policy = jsonencode({ Statement = [] })
  name               = "nodes"
}

resource "aws_iam_role" "second" {
  assume_role_policy = jsonencode({ Statement = [] })
  name               = "Nodes" # expect: error
}

resource "aws_cloudformation_stack" "usage" {
  template_body = jsonencode({ Resources = {} })
  name          = "my_cluster" # expect: warning
}
