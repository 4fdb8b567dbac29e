variable "text" {
  description = "Known in one instance of this module and unknown in the other."
  type        = string
}
