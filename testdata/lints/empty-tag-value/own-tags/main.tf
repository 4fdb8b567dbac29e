# CloudFormation is known to refuse it, and the scheduler's API model says so.
resource "aws_cloudformation_stack" "usage" {
  name          = "usage"
  template_body = jsonencode({ Resources = {} })
  tags          = { Asset = "" } # expect: error
}

resource "aws_scheduler_schedule_group" "jobs" {
  name = "jobs"
  tags = { Asset = "" } # expect: warning
}
