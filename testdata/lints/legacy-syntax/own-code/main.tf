# A map as a block, and a counted resource with no index.
resource "aws_vpc" "main" {
  count = 1

  tags { # expect: error
    Name = "main"
  }
}

output "id" {
  value = aws_vpc.main.id # expect: error
}
