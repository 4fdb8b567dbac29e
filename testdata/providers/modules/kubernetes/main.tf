variable "text" {
  description = "Known in one instance of this module and unknown in the other."
  type        = string
}

resource "kubernetes_config_map" "minimal" {
  metadata {
    name = var.text
  }
}

resource "kubernetes_config_map_v1" "minimal" {
  metadata {
    name = var.text
  }
}

resource "kubernetes_namespace" "minimal" {
  metadata {
    name = var.text
  }
}

resource "kubernetes_namespace_v1" "minimal" {
  metadata {
    name = var.text
  }
}

resource "kubernetes_secret" "minimal" {
  metadata {
    name = var.text
  }
}

resource "kubernetes_secret_v1" "minimal" {
  metadata {
    name = var.text
  }
}

resource "kubernetes_service_account" "minimal" {
  metadata {
    name = var.text
  }
}

resource "kubernetes_service_account_v1" "minimal" {
  metadata {
    name = var.text
  }
}

resource "kubernetes_config_map_v1_data" "minimal" {
  data = {}
  metadata {
    name = var.text
  }
}

resource "kubernetes_storage_class" "minimal" {
  storage_provisioner = var.text
  metadata {
    name = var.text
  }
}

resource "kubernetes_storage_class_v1" "minimal" {
  storage_provisioner = var.text
  metadata {
    name = var.text
  }
}
