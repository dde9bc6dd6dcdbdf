#' Compare a curated network with regulators chosen from the data
#'
#' Is a "gold standard" network any good at prediction? Fits ten models to each target's training
#' pairs and measures their errors on the held-out pairs, after Shen et al. (2024).
#'
#' @section Models:
#' | Model | Predicts from |
#' |---|---|
#' | `forest_all`, `ridge_all` | all candidate regulators |
#' | `forest_gold`, `ridge_gold` | the target's regulators in `gold` |
#' | `forest_top` | as many of the most important regulators of `forest_all` |
#' | `forest_minimal` | the minimal set |
#' | `ensemble` | the mean prediction of all sets |
#' | `no_change` | the target's current level |
#' | `own_history` | half that level, and half the series' training mean |
#' | `forest_random` | random candidates, as many as the minimal set has |
#'
#' The `forest_` models use the learner of `rule`, which is a forest unless you choose another, and
#' the `ridge_` models use [learner_ridge()]. Under [rule_validated()] all of them carry over the
#' same share of the target's current level, so they differ only in regulators and learner.
#' `forest_all`, `forest_minimal` and `ensemble` are those of [find_sets()] with the same arguments.
#'
#' A gold regulator is usable if it is one of the target's candidates. A target with none has no
#' `forest_gold`, `ridge_gold` or `forest_top`. A target with no set has no `forest_minimal`,
#' `ensemble` or `forest_random`. Data with no lag has no `no_change`.
#'
#' @inheritParams find_sets
#' @param gold The curated network: a data frame with the columns `regulator` and `target`, or the
#'   path of a file for [read_network()].
#' @return A comparison, of class `regsets_comparison`: plain data, for [pairwise_tests()],
#'   [summary()][summary.regsets_comparison], [tidy()][tidy.regsets_comparison] and
#'   [plot()][autoplot.regsets_comparison]. Its element `fit` is what [find_sets()] would give.
#' @inherit rules references
#' @examples
#' study <- simulate_time_course(seed = 1)
#' comparison <- compare_predictors(
#'   study$data, study$regulators, study$gold, study$targets,
#'   seed = 1
#' )
#' summary(comparison)
#' tidy(comparison)
#' @export
compare_predictors <- function(tc, regulators, gold, targets = NULL, rule = rule_validated(),
                               seed = NULL, threads = available_threads(),
                               BPPARAM = NULL) { # nolint: object_name_linter.
  check_data(tc)
  check_held_out(tc)
  check_rule(rule)
  threads <- check_threads(threads)
  workers <- new_workers(threads, BPPARAM)
  candidates <- resolve_candidates(regulators, tc)
  targets <- resolve_targets(targets, tc)
  gold <- usable_gold(as_gold(gold, environment()), tc, candidates, targets)
  problem <- sets_problem(tc, candidates, rule, resolve_seed(seed))
  for (note in problem$notes) cli::cli_inform(c(i = "{note}"))

  asked <- tibble::tibble(target = targets, top_size = unname(lengths(gold$columns)))
  screens <- map_targets(tc, problem, asked, screen_for_comparison, "Screening targets", workers)
  table <- control_discoveries(problem, lapply(screens, `[[`, "table"))
  plan <- tibble::tibble(table, gold = unname(gold$columns))
  plan[c("full", "top")] <- bind_tables(lapply(screens, `[[`, "models"))
  plan <- plan[!plan$status %in% c("constant", "no regulators"), ]
  if (nrow(plan) == 0) cli::cli_abort("Every target is constant or has no candidate regulator.")
  chunks <- map_targets(tc, problem, plan, compare_chunk, "Comparing models", workers)

  errors <- new_errors(held_out_series(tc), targets, compared_models)
  for (chunk in chunks) errors$squares[, chunk$targets, ] <- chunk$squares
  structure(
    list(
      fit = new_fit(tc, problem, table, lapply(chunks, `[[`, "found")), errors = errors,
      gold_size = unname(lengths(gold$columns)), network = gold$network
    ),
    class = "regsets_comparison"
  )
}

compared_models <- c(
  "forest_all", "ridge_all", "forest_gold", "ridge_gold", "forest_top", "forest_minimal",
  "ensemble", "no_change", "own_history", "forest_random"
)

check_held_out <- function(tc, call = caller_env()) {
  if (!any(tc$pairs$held_out)) {
    cli::cli_abort(c(
      "Models are compared on held-out pairs, and {.arg tc} has none.",
      i = "Build it with another {.arg hold_out}."
    ), call = call)
  }
}

# Gives `columns`, each target's gold regulators among its candidates, and `network`, the size of
# the gold standard as given and within the data.
usable_gold <- function(gold, tc, candidates, targets, call = caller_env()) {
  gold <- tibble::as_tibble(gold)
  gold <- gold[!duplicated(data.table::as.data.table(gold)), ]
  column <- match(gold$regulator, candidates$regulators)
  in_data <- gold$regulator %in% gene_ids(tc) & gold$target %in% gene_ids(tc)
  usable <- !is.na(column) & gold$regulator != gold$target
  columns <- split(column[usable], factor(gold$target[usable], targets))
  if (!is.null(candidates$allowed)) columns <- Map(intersect, columns, candidates$allowed[targets])
  columns <- lapply(columns, function(x) sort(as.integer(x)))
  report_missing_gold(gold, candidates$regulators, targets, lengths(columns) == 0, call)
  size <- function(regulator, target) {
    list(
      regulators = length(unique(regulator)), targets = length(unique(target)),
      edges = length(target)
    )
  }
  sizes <- list(
    size(gold$regulator, gold$target), size(gold$regulator[in_data], gold$target[in_data]),
    size(unlist(columns, use.names = FALSE), rep(targets, lengths(columns)))
  )
  network <- tibble::tibble(part = c("given", "in the data", "compared"), bind_tables(sizes))
  list(columns = columns, network = network)
}

report_missing_gold <- function(gold, regulators, targets, is_missing, call) {
  if (all(is_missing)) {
    cli::cli_abort(c(
      "No edge of {.arg gold} leads from a candidate regulator to one of the {.arg targets}.",
      i = "{.arg gold} has edges such as {.val {gold$regulator[1]}} to {.val {gold$target[1]}}.",
      i = "A regulator is {.val {regulators[1]}}, and a target is {.val {targets[1]}}."
    ), call = call)
  }
  if (any(is_missing)) {
    cli::cli_inform(c(
      "!" = "{sum(is_missing)} of {length(targets)} targets {cli::qty(sum(is_missing))}{?has/have}
             no gold regulator among the candidates: {.val {some(targets[is_missing])}}.",
      i = "Comparisons with the gold standard leave such targets out."
    ))
  }
}

#' The tables of a comparison
#'
#' @param x The result of [compare_predictors()].
#' @param what One of `"errors"`, `"series"` and `"targets"`.
#' @param ... Not used.
#' @return A tibble, ordered by target.
#'
#'   `"errors"` has a row for each `target` and `model`, with its held-out `rmse`. That is `NA`
#'   where the target does not have the model.
#'
#'   `"series"` has a row for each `target`, `model` and held-out `series`, with the series' number
#'   of `pairs` and the `rmse` on them. It shows whether a few series carry most of the error.
#'
#'   `"targets"` has a row for each target, which says why a model is missing:
#'   `status`, `evidence` and `n_sets` as in [tidy.regsets_fit()], `minimal_size`, and `gold_size`,
#'   the number of usable gold regulators.
#' @examples
#' study <- simulate_time_course(seed = 1)
#' comparison <- compare_predictors(study$data, study$regulators, study$gold, study$targets)
#' tidy(comparison)
#' tidy(comparison, "targets")
#' @export
tidy.regsets_comparison <- function(x, what = c("errors", "series", "targets"), ...) {
  rlang::check_dots_empty()
  check_fit(x$fit)
  switch(rlang::arg_match(what),
    errors = tidy_errors(x$errors),
    series = tidy_series_errors(x$errors),
    targets = compared_targets(x)
  )
}

compared_targets <- function(x) {
  table <- x$fit$targets[c("target", "status", "evidence", "n_sets")]
  table$minimal_size <- x$fit$sets$size[match(table$target, x$fit$sets$target)]
  table$gold_size <- x$gold_size
  table
}
