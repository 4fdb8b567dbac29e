# One is too long as written, one once its random suffix is counted, and one is too short.
resource "random_id" "suffix" {
  byte_length = 8
}

resource "aws_iam_role" "written" {
  assume_role_policy = jsonencode({ Statement = [] })
  name_prefix        = "a-node-group-with-a-long-name-eks-node-group-" # expect: error
}

resource "aws_iam_role" "suffixed" {
  assume_role_policy = jsonencode({ Statement = [] })
  name_prefix        = "general-purpose-workers-${random_id.suffix.hex}" # expect: error
}

resource "aws_launch_template" "short" {
  name_prefix = "a-" # expect: error
}
