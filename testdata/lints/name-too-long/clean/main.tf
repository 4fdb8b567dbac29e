# A role that is not created, and a policy, which may have a longer name.
resource "aws_iam_role" "off" {
  assume_role_policy = jsonencode({ Statement = [] })
  count              = 0
  name_prefix        = substr(sha512("long"), 0, 38)
}

resource "aws_iam_policy" "long" {
  name_prefix = "a-node-group-with-a-long-name-eks-node-group-"
  policy      = jsonencode({ Statement = [] })
}
