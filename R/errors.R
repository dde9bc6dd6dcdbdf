# Errors on held-out pairs. Matrices have a row for each pair and a column for each model.

rmse <- function(predicted, observed) {
  if (nrow(observed) == 0 || nrow(predicted) == 0) {
    return(rep(NA_real_, ncol(observed)))
  }
  unname(sqrt(colMeans((predicted - observed)^2)))
}

# The mean over the sets of each `owner`, in the owners' order of appearance.
ensemble_predictions <- function(predictions, owner) {
  owner <- as_levels(owner)
  unname(t(rowsum(t(predictions), owner) / tabulate(owner, length(unique(owner)))))
}

# Forecasts that use no regulator. Without a lag, only the history is left.
control_predictions <- function(tc, data) {
  pairs <- tc$pairs
  series <- pairs$series[!pairs$held_out]
  means <- rbind(group_means(data$next_level, series), colMeans(data$next_level))
  means <- means[match(pairs$series[pairs$held_out], series, nomatch = nrow(means)), , drop = FALSE]
  list(
    no_change = data$held_out_own,
    own_history = if (tc$lagged) (data$held_out_own + means) / 2 else means,
    replicate_mean = data$held_out_pooled
  )
}

control_errors <- function(tc, data) {
  errors <- lapply(control_predictions(tc, data), rmse, data$held_out_next)
  stats::setNames(errors, paste0("rmse_", names(errors)))
}
