# The same key in two objects, and merged on purpose.
locals {
  tags = merge({ team = "a" }, { team = "b" })
}
