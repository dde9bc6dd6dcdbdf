#' Compare pooled with batch-by-batch training
#'
#' Should batches be analysed together? For each batch, predicts its held-out pairs twice from all
#' candidate regulators: by a model trained on every batch, and by one trained on that batch alone.
#' Both are scored on the same targets and the same pairs. Section 4.2 of Shen et al. (2024) asks
#' the same question.
#'
#' The pooled model is `forest_all` of [compare_predictors()]. A pair belongs to the batch of its
#' response, and the data keeps the normalisation of `tc`. A batch with no held-out pair, or with
#' fewer than three training pairs, is reported and not scored.
#'
#' @inheritParams find_sets
#' @param x,object The result of `compare_batches()`.
#' @param unit `"series"` or `"target"`: what the tests resample. See [pairwise_tests()].
#' @param ... Not used, except that `plot()` passes it to `autoplot()`.
#' @return `compare_batches()` gives plain data of class `regsets_batches`.
#'
#'   `tidy()` gives a tibble of `batch`, `target`, `model` (`"pooled"` or `"by_batch"`) and `rmse`,
#'   which is `NA` for a target that is constant or has no candidate.
#'
#'   `summary()` gives a tibble with a row for each `batch`, and a last one, with `NA` as its
#'   `batch`, for all of them: `training_pairs`, `held_out_series`, the mean `rmse_pooled` and
#'   `rmse_by_batch`, and their difference as `estimate`, `conf.low`, `conf.high` and `p.value`.
#'   It is negative where pooling is better.
#'
#'   `plot()` and `autoplot()` give a ggplot of the mean RMSEs and their standard errors.
#' @inherit rules references
#' @examples
#' study <- simulate_time_course(seed = 1)
#' tc <- time_course(study$expression, study$samples, batch = "condition", normalize = "none")
#' batches <- compare_batches(tc, study$regulators, study$targets, seed = 1)
#' summary(batches)
#' plot(batches)
#' @export
compare_batches <- function(tc, regulators, targets = NULL, rule = rule_validated(), seed = NULL,
                            threads = available_threads()) {
  check_data(tc)
  check_held_out(tc)
  check_rule(rule)
  threads <- check_threads(threads)
  batches <- scored_batches(tc)
  candidates <- resolve_candidates(regulators, tc)
  targets <- resolve_targets(targets, tc)
  seed <- resolve_seed(seed)

  call <- environment()
  errors_by_batch <- function(data, batches, label) {
    problem <- sets_problem(data, candidates, rule, seed, call)
    map_chunks(targets, problem, label, threads, function(chunk, ...) {
      batch_chunk(data, problem, chunk, batches, ...)
    })
  }
  pooled <- errors_by_batch(tc, batches, "Training on all batches")
  is_usable <- is.na(unlist(lapply(pooled, `[[`, "status")))
  if (!any(is_usable)) cli::cli_abort("Every target is constant or has no candidate regulator.")
  squares <- function(chunks, i) unlist(lapply(chunks, function(chunk) chunk$squares[[i]]))
  errors <- lapply(seq_along(batches), function(i) {
    part <- keep_batch(tc, batches[i])
    alone <- errors_by_batch(part, batches[i], paste("Batch", i, "of", length(batches)))
    errors <- new_errors(held_out_series(part), targets, c("pooled", "by_batch"))
    errors$squares[] <- c(squares(pooled, i), squares(alone, 1))
    errors$squares[, !is_usable, ] <- NA
    errors
  })
  training <- tc$pairs$batch[!tc$pairs$held_out]
  structure(
    list(
      batches = batches, errors = errors, rule = format(rule), seed = seed,
      training_pairs = c(tabulate(match(training, batches), length(batches)), length(training))
    ),
    class = "regsets_batches"
  )
}

scored_batches <- function(tc, call = caller_env()) {
  pairs <- tc$pairs
  batches <- sort_ids(as.character(unique(pairs$batch)))
  if (length(batches) < 2) {
    cli::cli_abort(c(
      "{.arg tc} must have at least two batches.",
      i = "Name their column of the sample sheet as {.arg batch} when you build it."
    ), call = call)
  }
  count <- function(rows) tabulate(match(pairs$batch[rows], batches), length(batches))
  is_scored <- count(pairs$held_out) > 0 & count(!pairs$held_out) >= 3
  if (!any(is_scored)) {
    cli::cli_abort(c(
      "No batch has both a held-out pair and three training pairs.",
      i = "Another {.arg hold_out} may give it those."
    ), call = call)
  }
  if (!all(is_scored)) {
    cli::cli_inform(c(
      "!" = "Not scored, for want of a held-out pair or of three training pairs:
             {.val {some(batches[!is_scored])}}."
    ))
  }
  batches[is_scored]
}

keep_batch <- function(tc, batch) {
  tc$pairs <- tc$pairs[tc$pairs$batch %in% batch, ]
  tc$samples <- tc$samples[tc$samples$sample %in% c(tc$pairs$from, tc$pairs$to), ]
  tc
}

# Gives the targets' `status`, and for each batch the `squares` of the model on all candidates.
batch_chunk <- function(tc, problem, targets, batches, threads, progress) {
  asked <- list(target = targets, top_size = 0L)
  screen <- screen_for_comparison(tc, problem, asked, threads, progress)
  data <- plan_data(tc, problem, screen$table)
  # What the screen did not fit: all under the published rule, and a target constant in this batch.
  unfitted <- lengths(screen$models$full) == 0
  columns <- replace(candidate_columns(problem, data), !unfitted, list(integer()))
  predictions <- predict_choices(problem, data, list(all = columns), NULL, threads, progress)$all
  predictions[, !unfitted] <- as.numeric(unlist(screen$models$full))
  pairs <- tc$pairs[tc$pairs$held_out, ]
  squares <- lapply(batches, function(batch) {
    rows <- which(pairs$batch == batch)
    observed <- data$held_out_next[rows, , drop = FALSE]
    c(series_squares(predictions[rows, , drop = FALSE], observed, pairs$series[rows]))
  })
  list(status = screen$table$status, squares = squares)
}

#' @rdname compare_batches
#' @export
tidy.regsets_batches <- function(x, ...) {
  rlang::check_dots_empty()
  bind_tables(Map(
    function(batch, errors) tibble::tibble(batch = batch, tidy_errors(errors)), x$batches, x$errors
  ))
}

#' @rdname compare_batches
#' @export
summary.regsets_batches <- function(object, unit = "series", ...) {
  rlang::check_dots_empty()
  check_choice(unit, test_units)
  settings <- summary_resampling(object$seed)
  rows <- lapply(c(object$errors, list(join_errors(object$errors))), function(errors) {
    rmse <- colMeans(target_rmse(errors), na.rm = TRUE)
    test <- test_models(errors, "pooled", "by_batch", unit, settings)
    tibble::tibble(
      held_out_series = length(errors$pairs), rmse_pooled = rmse[["pooled"]],
      rmse_by_batch = rmse[["by_batch"]], test[c("estimate", "conf.low", "conf.high", "p.value")]
    )
  })
  tibble::tibble(
    batch = c(object$batches, NA), training_pairs = object$training_pairs, bind_tables(rows)
  )
}

#' @export
print.regsets_batches <- function(x, ...) {
  overview <- summary(x)
  all <- overview[nrow(overview), ]
  targets <- colnames(x$errors[[1]]$squares)
  writeLines(c(
    paste0("<regsets batch comparison> ", counted(targets, "target")),
    paste0(x$rule, ", seed ", x$seed),
    sprintf(
      "Mean held-out RMSE: %.3g pooled, %.3g batch by batch (p = %.2g over %d series)",
      all$rmse_pooled, all$rmse_by_batch, all$p.value, all$held_out_series
    ),
    sprintf(
      "Pooling has the lower error in %d of %d scored batches",
      sum(overview$estimate[seq_along(x$batches)] < 0), length(x$batches)
    )
  ))
  invisible(x)
}
