# One target is open to a range, and the other's group is defined elsewhere.
resource "aws_security_group" "storage" {}

resource "aws_security_group_rule" "nfs" {
  type              = "ingress"
  protocol          = "tcp"
  security_group_id = aws_security_group.storage.id
  from_port         = 2049
  to_port           = 2049
  cidr_blocks       = ["10.0.0.0/16"]
}

resource "aws_efs_mount_target" "open" {
  security_groups = [aws_security_group.storage.id]
}

resource "aws_efs_mount_target" "elsewhere" {
  security_groups = ["sg-1"]
}
