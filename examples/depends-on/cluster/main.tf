data "aws_partition" "current" {}

locals {
  policies = "arn:${data.aws_partition.current.partition}:iam::aws:policy"
}

resource "aws_iam_role_policy_attachment" "nodes" {
  for_each = toset(["${local.policies}/AmazonEKSWorkerNodePolicy"])

  role       = "nodes"
  policy_arn = each.value
}
