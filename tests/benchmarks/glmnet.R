# cv.glmnet with five inner folds, on each outer fold. Prints JSON, as peer.py does.
# Arguments: npy.R; the .npy files of rows, labels and folds; processes; the values of c, rising.
# With 0 processes it times nothing, and gives cleave's criterion at glmnet's fit of all the rows, for each c.
suppressMessages(library(glmnet))
words <- commandArgs(trailingOnly = TRUE)
source(words[1])
processes <- as.integer(words[5])
cs <- as.numeric(words[-(1:5)])

began <- Sys.time()
labels <- factor(read_npy(words[3], "integer", 4))
rows <- matrix(read_npy(words[2], "double", 8), nrow = length(labels), byrow = TRUE)
folds <- read_npy(words[4], "integer", 8)
family <- if (nlevels(labels) == 2) "binomial" else "multinomial"

accuracy <- function(fold) {
  set.seed(fold)
  train <- folds != fold
  fit <- cv.glmnet(rows[train, ], labels[train], family = family, lambda = 1 / (cs * sum(train)), nfolds = 5,
                   type.measure = "class")
  mean(predict(fit, rows[!train, ], s = "lambda.min", type = "class") == labels[!train])
}

criteria <- function() {
  fit <- glmnet(rows, labels, family = family, lambda = 1 / (cs * nrow(rows)))
  spreads <- sqrt(colMeans(scale(rows, scale = FALSE)^2))
  weights <- if (is.list(fit$beta)) fit$beta else list(fit$beta)
  penalties <- Reduce(`+`, lapply(weights, function(beta) colSums(as.matrix(abs(beta)) * spreads)))
  scores <- predict(fit, rows)
  losses <- sapply(seq_along(fit$lambda), function(i) {
    g <- if (family == "binomial") cbind(0, scores[, i]) else scores[, , i]
    top <- apply(g, 1, max)
    sum(top + log(rowSums(exp(g - top))) - g[cbind(seq_along(labels), as.integer(labels))])
  })
  cs[seq_along(losses)] * losses + penalties
}

answer <- if (processes == 0) {
  found <- criteria()
  paste(sprintf('"%d": %.15g', seq_along(found) - 1, found), collapse = ", ")
} else {
  sprintf('"lasso": %f', mean(unlist(parallel::mclapply(unique(folds), accuracy, mc.cores = processes))))
}
cat(sprintf('{"seconds": %f, "answer": {%s}}\n', as.numeric(Sys.time() - began, units = "secs"), answer))
