#' Test every pair of models
#'
#' Says which differences in held-out RMSE are larger than chance, as Tables 3 to 8 of Shen et al.
#' (2024) do. Each pair of models is compared on the targets that have both.
#'
#' @section The unit of resampling:
#' Targets are measured on the same samples and are often co-expressed, so their errors rise and
#' fall together. `unit = "series"` therefore splits the difference between two models into a part
#' for each held-out series, and flips the signs of those parts. Its interval holds the differences
#' that this test would not reject. It takes six held-out series to reach p < 0.05; with fewer, a
#' 95% interval is unbounded.
#'
#' `unit = "target"` is [paired_test()] on the targets' RMSEs, as in the paper. It takes targets as
#' independent and its p-values are far too small when they are not, so use it only to reproduce
#' or compare with the paper.
#'
#' @param comparison The result of [compare_predictors()].
#' @param unit `"series"` or `"target"`: what is resampled.
#' @param models Text: two or more models to compare, or `NULL` for all.
#' @param adjust One of [p.adjust.methods]: how to adjust for the number of pairs.
#' @inheritParams paired_test
#' @return A tibble with a row for each pair of models that share a target:
#'   * `model` and `versus`, in the order of `models`;
#'   * `estimate`, the mean over targets of the RMSE of `model` minus that of `versus`, so that it
#'     is negative where `model` is better, with its interval `conf.low` to `conf.high`;
#'   * `p.value`, and `p.adjusted` for all rows of the table;
#'   * `n_targets`.
#' @examples
#' study <- simulate_time_course(seed = 1)
#' comparison <- compare_predictors(study$data, study$regulators, study$gold, study$targets)
#' pairwise_tests(comparison, models = c("ensemble", "forest_gold", "no_change"))
#' @export
pairwise_tests <- function(comparison, unit = "series", models = NULL, adjust = "holm",
                           resamples = 10000, conf_level = 0.95, seed = NULL,
                           threads = available_threads()) {
  check_class(comparison, "regsets_comparison", "compare_predictors()")
  check_fit(comparison$fit)
  check_choice(unit, test_units)
  check_choice(adjust, stats::p.adjust.methods)
  errors <- comparison$errors
  known <- colnames(target_rmse(errors))
  models <- models %||% known
  models <- unique(rlang::arg_match(models, known, multiple = TRUE))
  if (length(models) < 2) cli::cli_abort("{.arg models} must name at least two models.")
  settings <- resampling(resamples, conf_level, seed, threads)
  pairs <- utils::combn(models, 2)
  tests <- test_models(errors, pairs[1, ], pairs[2, ], unit, settings)
  multiple <- if (adjust %in% c("holm", "bonferroni")) nrow(tests) else 1
  note <- few_series_note(errors, unit, 1 - conf_level, multiple)
  if (!is.null(note)) cli::cli_inform(c("!" = "{note}"))
  tibble::add_column(tests, p.adjusted = stats::p.adjust(tests$p.value, adjust), .after = "p.value")
}

test_units <- c("series", "target")

# Summaries and plots take the result's own seed, so they are the same each time.
summary_resampling <- function(seed) {
  resampling(10000, 0.95, seed, available_threads())
}

# `tests` is the factor by which adjustment raises the smallest p-value.
few_series_note <- function(errors, unit, level, tests) {
  series <- length(errors$pairs)
  least <- 2 / 2^series
  if (unit == "series" && least * tests > level) {
    limit <- if (least > level) "no p-value" else "no adjusted p-value"
    sprintf("With only %d series held out, %s can reach %g.", series, limit, level)
  }
}

# Tests each `model` against its `versus`.
test_models <- function(errors, model, versus, unit, settings) {
  rmse <- target_rmse(errors)
  differences <- unname(rmse[, model, drop = FALSE] - rmse[, versus, drop = FALSE])
  known <- !is.na(differences)
  tests <- tibble::tibble(
    model = model, versus = versus, estimate = colMeans(differences, na.rm = TRUE),
    conf.low = NA_real_, conf.high = NA_real_, p.value = NA_real_,
    n_targets = as.integer(colSums(known))
  )
  results <- c("conf.low", "conf.high", "p.value")
  shared <- which(tests$n_targets > 0)
  if (unit == "target") {
    # Pairs of models with the same targets share their resamples.
    missing <- vapply(shared, function(i) paste(which(!known[, i]), collapse = " "), "")
    for (rows in split(shared, missing)) {
      values <- differences[known[, rows[1]], rows, drop = FALSE]
      if (nrow(values) > 1) {
        tests[rows, results] <- cpp_paired_tests(values, numeric(), settings)[results]
      }
    }
  } else if (length(shared) > 0) {
    parts <- lapply(shared, function(i) series_parts(errors, rmse, model[i], versus[i]))
    shares <- errors$pairs / sum(errors$pairs)
    tests[shared, results] <- cpp_paired_tests(do.call(cbind, parts), shares, settings)[results]
  }
  tests[shared, ]
}

# Each series' part of the mean difference in RMSE. The parts add up to it exactly, because
# a - b = (a^2 - b^2) / (a + b), and squared errors are sums over series.
series_parts <- function(errors, rmse, model, versus) {
  both <- rmse[, model] + rmse[, versus]
  used <- which(both > 0)
  gaps <- errors$squares[, used, model] - errors$squares[, used, versus]
  matrix(gaps, length(errors$pairs)) %*% (1 / both[used]) / sum(errors$pairs) / sum(!is.na(both))
}
