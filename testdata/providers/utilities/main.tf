terraform {
  required_providers {
    cloudinit = { source = "hashicorp/cloudinit", version = "2.3.7" }
    http      = { source = "hashicorp/http", version = "3.5.0" }
    local     = { source = "hashicorp/local", version = "2.5.3" }
    null      = { source = "hashicorp/null", version = "3.2.4" }
    random    = { source = "hashicorp/random", version = "3.7.2" }
    template  = { source = "hashicorp/template", version = "2.2.0" }
    time      = { source = "hashicorp/time", version = "0.13.1" }
    tls       = { source = "hashicorp/tls", version = "4.1.0" }
  }
}

module "utilities" {
  source   = "../modules/utilities"
  for_each = { known = "known", unknown = uuid() }
  text     = each.value
}
