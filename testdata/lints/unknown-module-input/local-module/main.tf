# A misspelt input.
module "nodes" {
  source   = "./nodes"
  min_sise = 1 # expect: error
}
