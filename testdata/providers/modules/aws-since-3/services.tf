resource "aws_cloudformation_stack" "minimal" {
  name = var.text
}

resource "aws_cloudformation_stack" "with_bodies" {
  name          = var.text
  policy_body   = "{ \"Version\": \"2012-10-17\", \"Statement\": [] }"
  template_body = "{ \"Resources\": {} }"
}

resource "aws_cloudwatch_event_rule" "minimal" {
  event_pattern = "{ \"source\": [\"aws.ec2\"] }"
}

resource "aws_cloudwatch_event_rule" "scheduled" {
  name                = var.text
  schedule_expression = "rate(1 day)"
}

resource "aws_cloudwatch_event_target" "minimal" {
  arn  = "arn:aws:iam::123456789012:role/${var.text}"
  rule = var.text
}

resource "aws_cloudwatch_event_target" "with_input" {
  arn   = "arn:aws:iam::123456789012:role/${var.text}"
  input = "{ \"a\": 1 }"
  rule  = var.text
}

resource "aws_cloudwatch_log_group" "minimal" {}

resource "aws_db_subnet_group" "minimal" {
  subnet_ids = [var.text]
}

resource "aws_elasticache_subnet_group" "minimal" {
  name       = "MixedCase"
  subnet_ids = [var.text]
}

resource "aws_redshift_subnet_group" "minimal" {
  name       = var.text
  subnet_ids = [var.text]
}

resource "aws_s3_bucket" "minimal" {}

resource "aws_s3_bucket" "with_policy" {
  bucket = var.text
  policy = "{ \"Version\": \"2012-10-17\", \"Statement\": [] }"
}

resource "aws_sqs_queue" "minimal" {}

resource "aws_sqs_queue" "fifo" {
  fifo_queue           = true
  name                 = "${var.text}.fifo"
  policy               = "{ \"Version\": \"2012-10-17\", \"Statement\": [] }"
  redrive_allow_policy = "{ \"redrivePermission\": \"denyAll\" }"
  redrive_policy       = "{ \"maxReceiveCount\": 1 }"
}

resource "aws_sqs_queue_policy" "minimal" {
  policy    = "{ \"Version\": \"2012-10-17\", \"Statement\": [] }"
  queue_url = var.text
}

resource "aws_sqs_queue" "managed_encryption" {
  sqs_managed_sse_enabled = true
}

# The provider plans `domain_validation_options` from the names, so that it can be a for_each.
resource "aws_acm_certificate" "known_names" {
  domain_name       = "example.com"
  validation_method = "DNS"
}
