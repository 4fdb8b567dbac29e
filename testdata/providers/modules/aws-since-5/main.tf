variable "text" {
  description = "Known in one instance of this module and unknown in the other."
  type        = string
}

resource "aws_autoscaling_group" "minimal" {
  max_size             = 1
  min_size             = 1
  launch_configuration = var.text
  availability_zone_distribution {}
  capacity_reservation_specification {}
  instance_maintenance_policy {
    max_healthy_percentage = 100
    min_healthy_percentage = 90
  }
}

resource "aws_eks_access_entry" "minimal" {
  cluster_name  = var.text
  principal_arn = "arn:aws:iam::123456789012:role/${var.text}"
}

resource "aws_eks_access_policy_association" "minimal" {
  cluster_name  = var.text
  policy_arn    = "arn:aws:iam::123456789012:role/${var.text}"
  principal_arn = "arn:aws:iam::123456789012:role/${var.text}"
  access_scope {
    type = "cluster"
  }
}

resource "aws_eks_addon" "minimal" {
  addon_name           = "vpc-cni"
  cluster_name         = var.text
  configuration_values = "{ \"env\": {} }"
  pod_identity_association {
    role_arn        = "arn:aws:iam::123456789012:role/${var.text}"
    service_account = var.text
  }
}

resource "aws_eks_cluster" "minimal" {
  name     = var.text
  role_arn = "arn:aws:iam::123456789012:role/${var.text}"
  vpc_config {
    subnet_ids = [var.text]
  }
  access_config {}
  remote_network_config {
    remote_node_networks {}
    remote_pod_networks {}
  }
  upgrade_policy {}
  zonal_shift_config {}
}

resource "aws_eks_cluster" "auto_mode" {
  bootstrap_self_managed_addons = false
  name                          = var.text
  role_arn                      = "arn:aws:iam::123456789012:role/${var.text}"
  vpc_config {
    subnet_ids = [var.text]
  }
  compute_config {
    enabled = true
  }
  kubernetes_network_config {
    elastic_load_balancing {
      enabled = true
    }
  }
  storage_config {
    block_storage {
      enabled = true
    }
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
  node_repair_config {}
}

resource "aws_eks_pod_identity_association" "minimal" {
  cluster_name    = var.text
  namespace       = var.text
  role_arn        = "arn:aws:iam::123456789012:role/${var.text}"
  service_account = var.text
}

resource "aws_iam_openid_connect_provider" "minimal" {
  client_id_list = [var.text]
  url            = "https://example.com/id"
}

resource "aws_vpc_block_public_access_exclusion" "minimal" {
  internet_gateway_exclusion_mode = "allow-egress"
  vpc_id                          = var.text
}

resource "aws_vpc_block_public_access_options" "minimal" {
  internet_gateway_block_mode = "off"
}
