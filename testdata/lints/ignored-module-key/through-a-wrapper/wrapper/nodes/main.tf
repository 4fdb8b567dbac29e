variable "groups" {
  type = map(object({ size = number }))
}
