groups = {
  general = {
    enabled = true
    size    = 1
    colour  = "blue" # expect: warning
  }
}
