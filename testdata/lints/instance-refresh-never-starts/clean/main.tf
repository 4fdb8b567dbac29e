# A version that changes, another trigger, and no refresh at all.
resource "aws_launch_template" "nodes" {
}

resource "aws_autoscaling_group" "numbered" {
  min_size           = 1
  max_size           = 2
  availability_zones = ["us-east-1a"]
  launch_template {
    id      = aws_launch_template.nodes.id
    version = aws_launch_template.nodes.latest_version
  }
  instance_refresh {
    strategy = "Rolling"
  }
}

resource "aws_autoscaling_group" "triggered" {
  min_size           = 1
  max_size           = 2
  availability_zones = ["us-east-1a"]
  launch_template {
    id      = aws_launch_template.nodes.id
    version = "$Latest"
  }
  instance_refresh {
    strategy = "Rolling"
    triggers = ["tag"]
  }
}

resource "aws_autoscaling_group" "plain" {
  min_size           = 1
  max_size           = 2
  availability_zones = ["us-east-1a"]
  launch_template {
    id      = aws_launch_template.nodes.id
    version = "$Latest"
  }
}
