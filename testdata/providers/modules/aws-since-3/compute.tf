resource "aws_autoscaling_attachment" "minimal" {
  autoscaling_group_name = var.text
  elb                    = var.text
}

resource "aws_autoscaling_group" "minimal" {
  max_size             = 1
  min_size             = 1
  launch_configuration = var.text
}

resource "aws_autoscaling_group" "blocks" {
  max_size    = 1
  min_size    = 1
  name_prefix = var.text
  launch_template {
    id = "lt-${var.text}"
  }
  initial_lifecycle_hook {
    lifecycle_transition = "autoscaling:EC2_INSTANCE_TERMINATING"
    name                 = var.text
  }
  instance_refresh {
    strategy = "Rolling"
    preferences {}
  }
  tag {
    key                 = var.text
    propagate_at_launch = true
    value               = var.text
  }
  warm_pool {}
}

resource "aws_autoscaling_group" "mixed" {
  max_size = 1
  min_size = 1
  name     = var.text
  mixed_instances_policy {
    instances_distribution {}
    launch_template {
      launch_template_specification {
        launch_template_id = "lt-${var.text}"
      }
      override {
        instance_type = "m5.large"
      }
    }
  }
}

resource "aws_autoscaling_group_tag" "minimal" {
  autoscaling_group_name = var.text
  tag {
    key                 = var.text
    propagate_at_launch = true
    value               = var.text
  }
}

resource "aws_autoscaling_lifecycle_hook" "minimal" {
  autoscaling_group_name = var.text
  lifecycle_transition   = "autoscaling:EC2_INSTANCE_TERMINATING"
  name                   = var.text
}

resource "aws_autoscaling_schedule" "minimal" {
  autoscaling_group_name = var.text
  scheduled_action_name  = var.text
}

resource "aws_ec2_tag" "minimal" {
  key         = var.text
  resource_id = var.text
  value       = var.text
}

resource "aws_key_pair" "minimal" {
  public_key = "ssh-ed25519 AAAA\n"
}

resource "aws_launch_configuration" "minimal" {
  image_id      = var.text
  instance_type = "m5.large"
}

resource "aws_launch_configuration" "blocks" {
  image_id      = var.text
  instance_type = "m5.large"
  user_data     = "echo"
  ebs_block_device {
    device_name = var.text
  }
  metadata_options {}
  root_block_device {}
}

resource "aws_launch_template" "minimal" {}

resource "aws_launch_template" "blocks" {
  name_prefix = var.text
  user_data   = "ZWNobw=="
  block_device_mappings {
    ebs {}
  }
  capacity_reservation_specification {
    capacity_reservation_target {}
  }
  cpu_options {}
  credit_specification {}
  enclave_options {}
  hibernation_options {
    configured = true
  }
  iam_instance_profile {}
  instance_market_options {
    spot_options {}
  }
  license_specification {
    license_configuration_arn = "arn:aws:iam::123456789012:role/${var.text}"
  }
  metadata_options {}
  monitoring {}
  network_interfaces {}
  placement {}
  tag_specifications {}
}

resource "aws_launch_template" "empty_blocks" {
  name = var.text
  block_device_mappings {}
  capacity_reservation_specification {}
  instance_market_options {}
}

resource "aws_placement_group" "minimal" {
  name     = var.text
  strategy = "cluster"
}
