compare_quietly <- function(study, ..., gold = study$gold, targets = study$targets, seed = 1) {
  suppressMessages(
    compare_predictors(study$data, study$regulators, gold, targets, ..., seed = seed)
  )
}

# A row for each target and a column for each model.
rmse_table <- function(comparison) {
  errors <- tidy(comparison)
  tapply(errors$rmse, errors[c("target", "model")], identity)
}

read_published_errors <- function(name) {
  folder <- shared_path("studies", "published") # nolint: object_usage_linter.
  utils::read.delim(file.path(folder, paste0(name, ".tsv")), row.names = 1)
}

# Ridge regression of a target's next level, from the normal equations. Gives held-out residuals.
reference_ridge <- function(x, pairs, target, regulators) {
  train <- pairs[!pairs$held_out, ]
  test <- pairs[pairs$held_out, ]
  design <- function(rows) cbind(1, t(x[regulators, rows$from, drop = FALSE]))
  penalty <- diag(c(0, rep(1, length(regulators))))
  slopes <- solve(crossprod(design(train)) + penalty, crossprod(design(train), x[target, train$to]))
  list(
    residuals = c(design(test) %*% slopes) - x[target, test$to],
    slopes = stats::setNames(slopes[-1], regulators)
  )
}

root_mean_square <- function(x) sqrt(mean(x^2))
