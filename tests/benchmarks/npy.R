# The numbers of an .npy file, for the peers in R.
read_npy <- function(path, what, size) {
  input <- file(path, "rb")
  on.exit(close(input))
  readBin(input, "raw", 8)
  readBin(input, "raw", readBin(input, "integer", size = 2))
  readBin(input, what, file.size(path) / size, size)
}
