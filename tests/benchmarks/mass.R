# One timing of MASS's leave-one-out on the .npy files of rows and labels. Prints JSON, as peer.py does.
suppressMessages(library(MASS))

read_npy <- function(path, what, size) {
  input <- file(path, "rb")
  on.exit(close(input))
  readBin(input, "raw", 8)
  readBin(input, "raw", readBin(input, "integer", size = 2))
  readBin(input, what, file.size(path) / size, size)
}

files <- commandArgs(trailingOnly = TRUE)
began <- Sys.time()
labels <- factor(read_npy(files[2], "integer", 4))
rows <- matrix(read_npy(files[1], "double", 8), nrow = length(labels), byrow = TRUE)
accuracy <- mean(lda(rows, labels, CV = TRUE)$class == labels)
cat(sprintf('{"seconds": %f, "answer": {"fisher": %f}}\n', as.numeric(Sys.time() - began, units = "secs"), accuracy))
