variable "text" {
  description = "Known in one instance of this module and unknown in the other."
  type        = string
}

resource "aws_eks_capability" "minimal" {
  capability_name           = var.text
  cluster_name              = var.text
  delete_propagation_policy = "RETAIN"
  role_arn                  = "arn:aws:iam::123456789012:role/${var.text}"
  type                      = "ACK"
}

resource "aws_eks_cluster" "minimal" {
  name     = var.text
  role_arn = "arn:aws:iam::123456789012:role/${var.text}"
  vpc_config {
    subnet_ids = [var.text]
  }
  control_plane_scaling_config {}
}
