# The lists share one range, and descriptions do not count.
resource "aws_security_group_rule" "first" {
  security_group_id = "sg-1"
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 443
  to_port           = 443
  cidr_blocks       = ["10.0.0.0/16", "10.1.0.0/16"]
}

resource "aws_vpc_security_group_ingress_rule" "second" {
  security_group_id = "sg-1"
  description       = "another"
  ip_protocol       = "tcp"
  from_port         = 443 # expect: error
  to_port           = 443
  cidr_ipv4         = "10.1.0.0/16"
}
