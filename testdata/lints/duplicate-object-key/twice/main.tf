# The first value is dropped.
locals {
  chart = {
    set = ["a"] # expect: warning
    set = ["b"]
  }
}
