#' Predict targets in new samples
#'
#' From each sample, predicts the next level of every target that has a set. For a [steady_state()]
#' fit it predicts the level in the sample itself. Genes are matched by name, and new data is
#' normalised as the training data was, so give it in the same raw form.
#'
#' @section Replicates:
#' Under [rule_validated()] a forecast also uses the target's current level, and the mean of that
#' level over the sample's replicates.
#'
#' * In a [time_course()], replicates are the samples with the same condition and time.
#' * Otherwise a sample stands alone, unless it is one of the fit's own, with the same name and the
#'   same values. It then has the replicates that it has in the fit.
#'
#' So the first samples of the held-out pairs, in any order, reproduce the fit's RMSEs exactly. To
#' ask what a change to one of the fit's samples would do, use [perturb()].
#'
#' @param object The result of [find_sets()].
#' @param newdata Expression with genes in rows, in any form that [time_course()] takes; one sample
#'   as numbers named by gene; the result of [time_course()] or [steady_state()]; or `NULL` for the
#'   fit's held-out pairs.
#' @param by `"ensemble"` for the mean of each target's sets, or `"set"` for each set.
#' @param targets Gene ids as text, the path of a list of them, or `NULL` for every target with a
#'   set.
#' @param steps One whole number: how many steps to forecast. Each step starts from the ensemble's
#'   predictions of the last. A regulator with no set of its own stays at its first level.
#' @inheritParams time_course
#' @inheritParams shared_arguments
#' @param ... Not used.
#' @return A tibble of `target`, `evidence`, `set` (with `by = "set"`), the `sample` that the
#'   prediction starts from, `step` (with more than one), and `prediction`, in the units of the
#'   normalised data. One step on the held-out pairs also has the sample `to` that is predicted, and
#'   the level `observed` in it.
#' @examples
#' study <- simulate_time_course(seed = 1)
#' fit <- find_sets(study$data, study$regulators, study$targets, seed = 1)
#' predict(fit)
#' predict(fit, study$expression[, 1:2], by = "set", targets = "gene02")
#' @importFrom stats predict
#' @export
predict.regsets_fit <- function(object, newdata = NULL, by = c("ensemble", "set"), targets = NULL,
                                steps = 1, assay = NULL, threads = available_threads(), ...) {
  rlang::check_dots_empty()
  check_fit(object)
  by <- rlang::arg_match(by)
  steps <- check_count(steps, max = 1000)
  threads <- check_threads(threads)
  if (steps > 1 && !object$data$lagged) {
    cli::cli_abort("A steady state has no next step, so {.arg steps} must be 1.")
  }
  pairs <- object$data$pairs[object$data$pairs$held_out, ]
  if (is.null(newdata) && nrow(pairs) == 0) {
    cli::cli_abort("This fit has no held-out pairs, so it needs {.arg newdata}.")
  }
  wanted <- sets_of(object, targets_with_sets(object, targets))
  sets <- with_upstream(object, wanted, steps - 1)
  genes <- genes_read_by(object, sets)
  states <- if (is.null(newdata)) {
    own_states(object, pairs$from, genes)
  } else {
    new_states(object, newdata, genes, assay)
  }
  predictions <- forecast_sets(object, sets, states, steps, threads)
  predictions <- predictions[, match(wanted, sets), drop = FALSE]

  table <- prediction_table(object, wanted, predictions, by, names(states$rows), steps)
  if (is.null(newdata) && steps == 1) {
    table$to <- rep_len(pairs$to, nrow(table))
    levels <- by_sample(object$data, unique(table$target))
    table$observed <- levels[cbind(
      match(table$to, rownames(levels)), match(table$target, colnames(levels))
    )]
  }
  table
}

# Adds the sets that predict these sets' regulators, and so on, `depth` times.
with_upstream <- function(fit, sets, depth) {
  for (i in seq_len(depth)) {
    upstream <- sets_of(fit, genes_read_by(fit, sets))
    if (length(upstream) == length(sets)) break
    sets <- upstream
  }
  sets
}

# Gives a column for each set, and a row for each of the states' `rows` at each step.
forecast_sets <- function(fit, sets, states, steps, threads) {
  if (steps == 1) {
    start <- start_levels(states)
    return(predict_sets(fit, sets, start$values, start$pooled, threads))
  }
  targets <- fit$sets$target[sets]
  fixed <- setdiff(colnames(states$values), fit$sets$target)
  if (length(fixed) > 0) {
    cli::cli_inform(c(
      i = "Held {counted(fixed, 'regulator')} at the first level, for want of a set:
           {.val {some(fixed)}}."
    ))
  }
  forecasts <- vector("list", steps)
  for (step in seq_len(steps)) {
    predictions <- predict_sets(fit, sets, states$values, pooled_levels(states), threads)
    forecasts[[step]] <- predictions[states$rows, , drop = FALSE]
    states$values[, unique(targets)] <- ensemble_predictions(predictions, targets)
  }
  do.call(rbind, forecasts)
}

prediction_table <- function(fit, sets, predictions, by, samples, steps) {
  models <- fit$sets[sets, c("target", if (by == "set") "set")]
  if (by == "ensemble") {
    predictions <- ensemble_predictions(predictions, models$target)
    models <- models[!duplicated(models$target), ]
  }
  models <- tibble::add_column(models, evidence = evidence_of(fit, models$target), .after = 1)
  table <- tibble::as_tibble(lapply(models, rep, each = nrow(predictions)))
  table$sample <- rep_len(samples, nrow(table))
  if (steps > 1) table$step <- rep_len(rep(seq_len(steps), each = length(samples)), nrow(table))
  table$prediction <- as.vector(predictions)
  table
}
