resource "aws_iam_access_key" "minimal" {
  user = var.text
}

resource "aws_iam_account_alias" "minimal" {
  account_alias = var.text
}

resource "aws_iam_account_password_policy" "minimal" {}

resource "aws_iam_group" "minimal" {
  name = var.text
}

resource "aws_iam_group_membership" "minimal" {
  group = var.text
  name  = var.text
  users = [var.text]
}

resource "aws_iam_group_policy_attachment" "minimal" {
  group      = var.text
  policy_arn = "arn:aws:iam::123456789012:role/${var.text}"
}

resource "aws_iam_instance_profile" "minimal" {}

resource "aws_iam_openid_connect_provider" "minimal" {
  client_id_list  = [var.text]
  thumbprint_list = []
  url             = "https://example.com/id"
}

resource "aws_iam_policy" "minimal" {
  policy = "{ \"Version\": \"2012-10-17\", \"Statement\": [] }"
}

resource "aws_iam_policy" "named" {
  name   = var.text
  policy = "{ \"Version\": \"2012-10-17\", \"Statement\": [] }"
}

resource "aws_iam_role" "minimal" {
  assume_role_policy = "{ \"Version\": \"2012-10-17\", \"Statement\": [] }"
}

resource "aws_iam_role" "named" {
  assume_role_policy = "{ \"Version\": \"2012-10-17\", \"Statement\": [] }"
  name               = var.text
}

resource "aws_iam_role" "prefixed" {
  assume_role_policy = "{ \"Version\": \"2012-10-17\", \"Statement\": [] }"
  name_prefix        = var.text
}

resource "aws_iam_role_policy" "minimal" {
  policy = "{ \"Version\": \"2012-10-17\", \"Statement\": [] }"
  role   = var.text
}

resource "aws_iam_role_policy_attachment" "minimal" {
  policy_arn = "arn:aws:iam::123456789012:role/${var.text}"
  role       = var.text
}

resource "aws_iam_service_linked_role" "minimal" {
  aws_service_name = "eks.amazonaws.com"
}

resource "aws_iam_user" "minimal" {
  name = var.text
}

resource "aws_iam_user_login_profile" "minimal" {
  pgp_key = var.text
  user    = var.text
}

resource "aws_iam_user_policy" "minimal" {
  policy = "{ \"Version\": \"2012-10-17\", \"Statement\": [] }"
  user   = var.text
}

resource "aws_iam_user_policy_attachment" "minimal" {
  policy_arn = "arn:aws:iam::123456789012:role/${var.text}"
  user       = var.text
}

resource "aws_iam_user_ssh_key" "minimal" {
  encoding   = "SSH"
  public_key = var.text
  username   = var.text
}

resource "aws_kms_alias" "minimal" {
  target_key_id = var.text
}

resource "aws_kms_external_key" "minimal" {}

resource "aws_kms_external_key" "with_policy" {
  policy = "{ \"Version\": \"2012-10-17\", \"Statement\": [] }"
}

resource "aws_kms_grant" "minimal" {
  grantee_principal = "arn:aws:iam::123456789012:role/${var.text}"
  key_id            = var.text
  operations        = ["Decrypt"]
}

resource "aws_kms_key" "minimal" {}

resource "aws_kms_key" "with_policy" {
  policy = "{ \"Version\": \"2012-10-17\", \"Statement\": [] }"
}

resource "aws_kms_replica_external_key" "minimal" {
  primary_key_arn = "arn:aws:kms:us-east-1:123456789012:key/${var.text}"
}

resource "aws_kms_replica_external_key" "with_policy" {
  policy          = "{ \"Version\": \"2012-10-17\", \"Statement\": [] }"
  primary_key_arn = "arn:aws:kms:us-east-1:123456789012:key/${var.text}"
}

resource "aws_kms_replica_key" "minimal" {
  primary_key_arn = "arn:aws:kms:us-east-1:123456789012:key/${var.text}"
}

resource "aws_kms_replica_key" "with_policy" {
  policy          = "{ \"Version\": \"2012-10-17\", \"Statement\": [] }"
  primary_key_arn = "arn:aws:kms:us-east-1:123456789012:key/${var.text}"
}
