variable "text" {
  description = "Known in one instance of this module and unknown in the other."
  type        = string
}

resource "aws_launch_template" "minimal" {
  instance_requirements {
    memory_mib {
      min = 1
    }
    vcpu_count {
      min = 1
    }
  }
  maintenance_options {}
  private_dns_name_options {}
}

resource "aws_rolesanywhere_profile" "minimal" {
  name      = var.text
  role_arns = ["arn:aws:iam::123456789012:role/${var.text}"]
}

resource "aws_rolesanywhere_trust_anchor" "minimal" {
  name = var.text
  source {
    source_type = "CERTIFICATE_BUNDLE"
    source_data {}
  }
}

resource "aws_sqs_queue_redrive_allow_policy" "minimal" {
  queue_url            = var.text
  redrive_allow_policy = "{ \"redrivePermission\": \"denyAll\" }"
}

resource "aws_sqs_queue_redrive_policy" "minimal" {
  queue_url      = var.text
  redrive_policy = "{ \"maxReceiveCount\": 1 }"
}

resource "aws_vpc_endpoint" "minimal" {
  service_name = var.text
  vpc_id       = var.text
  dns_options {}
}

resource "aws_vpc_security_group_egress_rule" "minimal" {
  cidr_ipv4         = "10.0.0.0/16"
  ip_protocol       = "-1"
  security_group_id = var.text
}

resource "aws_vpc_security_group_egress_rule" "group" {
  from_port                    = 443
  ip_protocol                  = "6"
  referenced_security_group_id = var.text
  security_group_id            = var.text
  to_port                      = 443
}

resource "aws_vpc_security_group_ingress_rule" "minimal" {
  cidr_ipv4         = "10.0.0.0/16"
  ip_protocol       = "-1"
  security_group_id = var.text
}

resource "aws_vpc_security_group_ingress_rule" "group" {
  from_port                    = 443
  ip_protocol                  = "6"
  referenced_security_group_id = var.text
  security_group_id            = var.text
  to_port                      = 443
}
