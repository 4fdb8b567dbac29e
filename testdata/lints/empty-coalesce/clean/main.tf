# Inside try, in a branch that is not taken, and with a fallback.
resource "terraform_data" "group" {
  count = 0
}

locals {
  caught   = try(coalesce("", null), null)
  untaken  = false ? coalesce("", null) : "x"
  fallback = coalescelist(terraform_data.group[*].id, [""])
}
