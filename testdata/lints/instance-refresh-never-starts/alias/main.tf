# The group does not change when the template does.
resource "aws_launch_template" "nodes" {
}

resource "aws_autoscaling_group" "workers" {
  min_size           = 1
  max_size           = 2
  availability_zones = ["us-east-1a"]
  launch_template {
    id      = aws_launch_template.nodes.id
    version = "$Latest" # expect: warning
  }
  instance_refresh {
    strategy = "Rolling"
  }
}
