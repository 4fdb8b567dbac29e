# The stack replaces the empty default, and the other resources accept it.
provider "aws" {
  region = "us-east-1"

  default_tags {
    tags = { Asset = "" }
  }
}

resource "aws_cloudformation_stack" "usage" {
  name          = "usage"
  template_body = jsonencode({ Resources = {} })
  tags          = { Asset = "a" }
}

resource "aws_autoscaling_group" "workers" {
  min_size             = 1
  max_size             = 2
  availability_zones   = ["us-east-1a"]
  launch_configuration = "workers"
  tag {
    key                 = "Team"
    value               = ""
    propagate_at_launch = true
  }
}
