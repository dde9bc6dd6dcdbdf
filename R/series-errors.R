# Held-out errors kept by series, which is what the tests between models resample.

# `squares` sums the squared errors by series, target and model. `pairs` counts each series' pairs.
new_errors <- function(series, targets, models) {
  names <- list(series = unique(series), target = targets, model = models)
  list(squares = array(NA_real_, lengths(names), names), pairs = tabulate(as_levels(series)))
}

held_out_series <- function(tc) {
  tc$pairs$series[tc$pairs$held_out]
}

# From a row for each pair to a row for each series.
series_squares <- function(predicted, observed, series) {
  rowsum((predicted - observed)^2, as_levels(series))
}

# Gives a row for each target and a column for each model.
target_rmse <- function(errors) {
  sqrt(colSums(errors$squares) / sum(errors$pairs))
}

subset_errors <- function(errors, targets) {
  errors$squares <- errors$squares[, targets, , drop = FALSE]
  errors
}

# Joins the errors of the same targets and models on different pairs. A series may be in several.
join_errors <- function(parts) {
  series <- unlist(lapply(parts, function(part) rep(rownames(part$squares), part$pairs)))
  names <- dimnames(parts[[1]]$squares)
  joined <- new_errors(series, names$target, names$model)
  joined$squares[] <- 0
  for (part in parts) {
    rows <- match(rownames(part$squares), unique(series))
    joined$squares[rows, , ] <- joined$squares[rows, , , drop = FALSE] + part$squares
  }
  joined
}

tidy_errors <- function(errors) {
  rmse <- target_rmse(errors)
  tibble::tibble(
    target = rep(rownames(rmse), each = ncol(rmse)), model = rep(colnames(rmse), nrow(rmse)),
    rmse = c(t(rmse))
  )
}

tidy_series_errors <- function(errors) {
  squares <- aperm(errors$squares, c("series", "model", "target"))
  cells <- expand.grid(dimnames(squares), KEEP.OUT.ATTRS = FALSE, stringsAsFactors = FALSE)
  tibble::tibble(
    rev(cells),
    pairs = rep_len(errors$pairs, length(squares)), rmse = sqrt(c(squares) / errors$pairs)
  )
}
