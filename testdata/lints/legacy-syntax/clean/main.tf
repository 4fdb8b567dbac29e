# A real nested block, an index, and the old splat, which still works.
resource "aws_security_group" "main" {
  count = 1

  ingress {}
}

output "ids" {
  value = [aws_security_group.main[0].id, aws_security_group.main.*.id]
}
