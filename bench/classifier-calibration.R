# The mean probability that rewklr() predicts for a population, as a multiple of the true share of
# events, after training on as many events as non-events.
# Usage: Rscript bench/classifier-calibration.R

library(regsets)
set.seed(1)
tau <- 0.02
cases <- function(y) matrix(rnorm(3 * length(y)), ncol = 3) + y
population <- cases(rep(0:1, 50000 * c(1 - tau, tau)))

for (n in c(200, 600, 3000)) {
  y <- rep(0:1, each = n / 2)
  rates <- replicate(30, {
    x <- cases(y)
    vapply(c(FALSE, TRUE), function(corrected) {
      mean(predict(rewklr(x, y, tau = tau, bias_correction = corrected), population))
    }, 0)
  })
  ratios <- rowMeans(rates) / tau
  cat(sprintf("%d rows: %.3f plain, %.3f corrected\n", n, ratios[1], ratios[2]))
}
