# One subnet, two in one zone, and a zone without control planes. A plan alone does not link new subnets.
resource "aws_subnet" "same" {
  count             = 2
  vpc_id            = "vpc-1"
  availability_zone = "us-east-1a"
}

resource "aws_subnet" "unfit" {
  vpc_id               = "vpc-1"
  availability_zone_id = "use1-az3"
}

resource "aws_eks_cluster" "single" {
  name     = "single"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  vpc_config {
    subnet_ids = ["subnet-a"] # expect: error
  }
}

resource "aws_eks_cluster" "same" {
  name     = "same"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  vpc_config {
    subnet_ids = aws_subnet.same[*].id # expect: error
  }
}

resource "aws_eks_cluster" "unfit" {
  name     = "unfit"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  vpc_config {
    subnet_ids = [aws_subnet.unfit.id, "subnet-b"] # expect: error
  }
}
