# One timing of MASS's leave-one-out on the .npy files of rows and labels. Prints JSON, as peer.py does.
suppressMessages(library(MASS))

source(commandArgs(trailingOnly = TRUE)[1])

files <- commandArgs(trailingOnly = TRUE)[-1]
began <- Sys.time()
labels <- factor(read_npy(files[2], "integer", 4))
rows <- matrix(read_npy(files[1], "double", 8), nrow = length(labels), byrow = TRUE)
accuracy <- mean(lda(rows, labels, CV = TRUE)$class == labels)
cat(sprintf('{"seconds": %f, "answer": {"fisher": %f}}\n', as.numeric(Sys.time() - began, units = "secs"), accuracy))
