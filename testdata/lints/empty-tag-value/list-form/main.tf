# The old list of tags on an autoscaling group.
terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 2.0" }
  }
}

resource "aws_autoscaling_group" "workers" {
  min_size           = 1
  max_size           = 2
  availability_zones = ["us-east-1a"]
  tags               = [{ key = "Asset", value = "", propagate_at_launch = true }] # expect: error
}
