# RE-WKLR beside kernlab::ksvm, and all-pairs moments beside crossprod, on one thread each.
# Usage: OPENBLAS_NUM_THREADS=1 Rscript bench/classifier-speed.R

library(regsets)
set.seed(1)

seconds <- function(run, times = 1) {
  min(replicate(times, system.time(run())[["elapsed"]]))
}

# Overlapping classes, as gene pairs are.
cases <- function(n) {
  x <- matrix(rnorm(n * 36), n)
  list(x = x, y = rbinom(n, 1, plogis(x[, 1] + x[, 2] * x[, 3] / 2 + (x[, 4]^2 - 1) / 2)))
}

compare_fits <- function(n, sigma = 6) {
  training <- cases(n)
  test <- cases(10000)
  many <- cases(200000)$x
  ours <- theirs <- NULL
  our_fit <- seconds(\() ours <<- rewklr(training$x, training$y, sigma, threads = 1), 3)
  their_fit <- seconds(\() {
    theirs <<- kernlab::ksvm(
      training$x, factor(training$y),
      kpar = list(sigma = 1 / (2 * sigma^2)), scaled = FALSE, fit = FALSE
    )
  })
  called <- NULL
  our_rate <- nrow(many) / seconds(\() predict(ours, many, threads = 1), 3)
  their_rate <- nrow(test$x) / seconds(\() called <<- kernlab::predict(theirs, test$x))
  data.frame(
    rows = n, fit_s = our_fit, ksvm_fit_s = their_fit, fit_ratio = their_fit / our_fit,
    rows_per_s = our_rate, ksvm_rows_per_s = their_rate, score_ratio = our_rate / their_rate,
    accuracy = mean(predict(ours, test$x, "class") == test$y),
    ksvm_accuracy = mean(called == test$y)
  )
}

# Only the 36 mixed moments of a pair count as work.
compare_moments <- function(genes, samples) {
  x <- matrix(rnorm(genes * samples), genes, dimnames = list(paste0("g", seq_len(genes)), NULL))
  pairs <- expand.grid(regulator = rownames(x), target = rownames(x))
  ours <- 72e-9 * samples * genes^2 / seconds(\() pair_moments(x, pairs, threads = 1), 2)
  a <- matrix(rnorm(samples * 2000), samples)
  b <- a + 1
  theirs <- 2e-9 * samples * 2000^2 / seconds(\() crossprod(a, b), 3)
  data.frame(genes, samples, gflops = ours, crossprod_gflops = theirs, share = ours / theirs)
}

cat("kernlab", format(packageVersion("kernlab")), "with", sessionInfo()$BLAS, "\n")
print(do.call(rbind, lapply(c(1500, 12000), compare_fits)), digits = 3)
print(rbind(compare_moments(700, 1496), compare_moments(700, 247)), digits = 3)
