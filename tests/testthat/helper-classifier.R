small_compendium <- simulate_compendium(6, 60, 14, samples = 50, seed = 1)

small_classifier <- function(x = small_compendium$x, gold = small_compendium$gold, ...) {
  suppressMessages(edge_classifier(x, gold, ..., seed = 1, threads = 1, landmarks = 60))
}

every_pair <- function(regulators, targets = regulators) {
  pairs <- expand.grid(regulator = regulators, target = targets, stringsAsFactors = FALSE)
  pairs[pairs$regulator != pairs$target, ]
}

pair_names <- function(pairs) {
  paste(pairs$regulator, pairs$target)
}

# Events are shifted along every column, so the true log odds are linear.
shifted_cases <- function(y, columns = 3, shift = 1) {
  matrix(rnorm(length(y) * columns), ncol = columns) + shift * y
}
