resource "aws_eks_addon" "minimal" {
  addon_name   = "vpc-cni"
  cluster_name = var.text
}

resource "aws_eks_cluster" "minimal" {
  name     = var.text
  role_arn = "arn:aws:iam::123456789012:role/${var.text}"
  vpc_config {
    subnet_ids = [var.text]
  }
}

resource "aws_eks_cluster" "blocks" {
  name     = var.text
  role_arn = "arn:aws:iam::123456789012:role/${var.text}"
  vpc_config {
    subnet_ids = [var.text]
  }
  version = "1.33"
  encryption_config {
    resources = ["secrets"]
    provider {
      key_arn = "arn:aws:kms:us-east-1:123456789012:key/${var.text}"
    }
  }
  kubernetes_network_config {}
}

resource "aws_eks_fargate_profile" "minimal" {
  cluster_name           = var.text
  fargate_profile_name   = var.text
  pod_execution_role_arn = "arn:aws:iam::123456789012:role/${var.text}"
  selector {
    namespace = var.text
  }
}

resource "aws_eks_identity_provider_config" "minimal" {
  cluster_name = var.text
  oidc {
    client_id                     = var.text
    identity_provider_config_name = var.text
    issuer_url                    = "https://example.com"
  }
}

resource "aws_eks_node_group" "minimal" {
  cluster_name  = var.text
  node_role_arn = "arn:aws:iam::123456789012:role/${var.text}"
  subnet_ids    = [var.text]
  scaling_config {
    desired_size = 1
    max_size     = 1
    min_size     = 1
  }
}

resource "aws_eks_node_group" "blocks" {
  cluster_name  = var.text
  node_role_arn = "arn:aws:iam::123456789012:role/${var.text}"
  subnet_ids    = [var.text]
  scaling_config {
    desired_size = 1
    max_size     = 1
    min_size     = 1
  }
  node_group_name_prefix = var.text
  launch_template {
    id      = "lt-${var.text}"
    version = "1"
  }
  taint {
    effect = "NO_SCHEDULE"
    key    = var.text
  }
  update_config {
    max_unavailable = 1
  }
}

resource "aws_eks_node_group" "alternatives" {
  cluster_name  = var.text
  node_role_arn = "arn:aws:iam::123456789012:role/${var.text}"
  subnet_ids    = [var.text]
  scaling_config {
    desired_size = 1
    max_size     = 1
    min_size     = 1
  }
  node_group_name = var.text
  launch_template {
    name    = var.text
    version = "$Latest"
  }
  update_config {
    max_unavailable_percentage = 33
  }
}

resource "aws_eks_node_group" "remote_access" {
  cluster_name  = var.text
  node_role_arn = "arn:aws:iam::123456789012:role/${var.text}"
  subnet_ids    = [var.text]
  scaling_config {
    desired_size = 1
    max_size     = 1
    min_size     = 1
  }
  remote_access {}
}
