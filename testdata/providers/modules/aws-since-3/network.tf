resource "aws_customer_gateway" "minimal" {
  bgp_asn    = 65000
  ip_address = "192.0.2.1"
  type       = "ipsec.1"
}

resource "aws_default_network_acl" "minimal" {
  default_network_acl_id = var.text
}

resource "aws_default_route_table" "minimal" {
  default_route_table_id = var.text
}

resource "aws_default_security_group" "minimal" {}

resource "aws_default_vpc" "minimal" {}

resource "aws_egress_only_internet_gateway" "minimal" {
  vpc_id = var.text
}

resource "aws_eip" "minimal" {}

resource "aws_flow_log" "minimal" {
  traffic_type = "ALL"
  vpc_id       = var.text
}

resource "aws_flow_log" "blocks" {
  subnet_id    = var.text
  traffic_type = "ALL"
  destination_options {}
}

resource "aws_internet_gateway" "minimal" {}

resource "aws_nat_gateway" "minimal" {
  subnet_id = var.text
}

resource "aws_network_acl" "minimal" {
  vpc_id = var.text
}

resource "aws_network_acl_rule" "minimal" {
  cidr_block     = "10.0.0.0/16"
  network_acl_id = var.text
  protocol       = "tcp"
  rule_action    = "allow"
  rule_number    = 1
}

resource "aws_network_acl_rule" "ipv6" {
  ipv6_cidr_block = "::/0"
  network_acl_id  = var.text
  protocol        = "6"
  rule_action     = "allow"
  rule_number     = 1
}

resource "aws_route" "minimal" {
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = var.text
  route_table_id         = var.text
}

resource "aws_route" "ipv6" {
  destination_ipv6_cidr_block = "::/0"
  egress_only_gateway_id      = var.text
  route_table_id              = var.text
}

resource "aws_route_table" "minimal" {
  vpc_id = var.text
}

resource "aws_route_table_association" "minimal" {
  route_table_id = var.text
  subnet_id      = var.text
}

resource "aws_route_table_association" "gateway" {
  gateway_id     = var.text
  route_table_id = var.text
}

resource "aws_security_group" "minimal" {}

resource "aws_security_group" "named" {
  name   = var.text
  vpc_id = var.text
}

resource "aws_security_group_rule" "minimal" {
  cidr_blocks       = ["10.0.0.0/16"]
  from_port         = 443
  protocol          = "tcp"
  security_group_id = var.text
  to_port           = 443
  type              = "ingress"
}

resource "aws_security_group_rule" "all_protocols" {
  from_port                = 0
  protocol                 = "all"
  security_group_id        = var.text
  source_security_group_id = var.text
  to_port                  = 0
  type                     = "egress"
}

resource "aws_security_group_rule" "self" {
  from_port         = 443
  protocol          = "6"
  security_group_id = var.text
  self              = true
  to_port           = 443
  type              = "ingress"
}

resource "aws_subnet" "minimal" {
  vpc_id = var.text
}

resource "aws_subnet" "with_range" {
  cidr_block = "10.0.0.0/24"
  vpc_id     = var.text
}

resource "aws_vpc" "minimal" {}

resource "aws_vpc" "with_ranges" {
  assign_generated_ipv6_cidr_block = true
  cidr_block                       = "10.0.0.0/16"
}

resource "aws_vpc_dhcp_options" "minimal" {
  domain_name = var.text
}

resource "aws_vpc_dhcp_options" "servers" {
  domain_name_servers = [var.text]
}

resource "aws_vpc_dhcp_options_association" "minimal" {
  dhcp_options_id = var.text
  vpc_id          = var.text
}

resource "aws_vpc_endpoint" "minimal" {
  service_name = var.text
  vpc_id       = var.text
}

resource "aws_vpc_endpoint" "with_policy" {
  policy            = "{ \"Version\": \"2012-10-17\", \"Statement\": [] }"
  service_name      = var.text
  vpc_endpoint_type = "Interface"
  vpc_id            = var.text
}

resource "aws_vpc_ipv4_cidr_block_association" "minimal" {
  vpc_id = var.text
}

resource "aws_vpn_gateway" "minimal" {}

resource "aws_vpn_gateway_attachment" "minimal" {
  vpc_id         = var.text
  vpn_gateway_id = var.text
}

resource "aws_vpn_gateway_route_propagation" "minimal" {
  route_table_id = var.text
  vpn_gateway_id = var.text
}
