data "aws_partition" "current" {}

resource "aws_iam_role_policy_attachment" "this" {
  for_each = toset(["arn:${data.aws_partition.current.partition}:iam::aws:policy/AmazonEKS_CNI_Policy"])

  role       = "nodes"
  policy_arn = each.value
}
