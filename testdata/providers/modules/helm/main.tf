variable "text" {
  description = "Known in one instance of this module and unknown in the other."
  type        = string
}

resource "helm_release" "minimal" {
  chart = "${path.module}/known"
  name  = var.text
}

resource "helm_release" "versioned" {
  chart   = "${path.module}/known"
  name    = var.text
  values  = ["a:  1"]
  version = "1.2.3"
}

# A second chart shows that `version` comes from the chart, and is no default.
resource "helm_release" "other" {
  chart = "${path.module}/other"
  name  = var.text
}
