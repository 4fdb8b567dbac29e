# Terraform 0.11 reads this as two subnets, and later releases refuse its type.
variable "subnets" {
  default = ["subnet-a", "subnet-b"]
}

resource "aws_eks_cluster" "demo" {
  name     = "demo"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  vpc_config {
    subnet_ids = ["${var.subnets}"]
  }
}
