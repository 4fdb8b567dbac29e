# The group does not exist yet, and `self` is the group itself.
resource "aws_security_group" "nodes" {}

resource "aws_security_group_rule" "first" {
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 443
  to_port           = 443
  security_group_id = aws_security_group.nodes.id
  self              = true
}

resource "aws_security_group_rule" "second" {
  type                     = "ingress"
  protocol                 = "tcp"
  to_port                  = 443
  security_group_id        = aws_security_group.nodes.id
  from_port                = 443 # expect: error
  source_security_group_id = aws_security_group.nodes.id
}
