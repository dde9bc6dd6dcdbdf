#' Regulator levels that bring a target to a wanted level
#'
#' For each of a target's sets, finds the regulator levels that bring the target to `level` one step
#' later. They stay within the range seen in training, and as near the starting state as possible,
#' measured in each regulator's standard deviations. Where the level cannot be reached, they come as
#' close as the set allows. Of a set with over 8 regulators, only the 8 most important move.
#'
#' A forest flattens a response towards the ends of its range, so levels read off it can miss. A
#' smooth regression on the same regulators, with slopes, bends and pairwise products, therefore
#' takes its place wherever that has a clearly lower cross-validated error on the training pairs.
#' Other learners are searched as they are.
#'
#' @inheritSection rules What a set shows
#' @inheritParams perturb
#' @param target Text: one gene that has a set.
#' @param level The goal: one number, in the units of the normalised data, or `"max"` or `"min"`.
#' @param from The starting state: the name of a sample, a condition or a series of the fit's data;
#'   or new raw expression in an object that [predict()][predict.regsets_fit] takes; or `NULL` for
#'   the training samples. Several samples stand for their mean.
#' @return A tibble with a row for each regulator in each set, the best set first:
#'   * `target`, `evidence`, `set` and `regulator`;
#'   * the regulator's `start` and its proposed `level`;
#'   * the target's `prediction` at the set's levels, and whether the goal is `reached`, to within
#'     5% of the target's standard deviation. `"max"` and `"min"` always are;
#'   * `lower` and `upper`: a 95% interval for the level that a sample would show, if the set's
#'     regulators are causes. It rests on the held-out error, or on the training pairs when nothing
#'     is held out;
#'   * the `goal` (`NA` for `"max"` and `"min"`), and the `baseline`: the prediction with nothing
#'     changed;
#'   * the `model` that was searched, `"smooth"` or the learner, and `set_prediction`: what the
#'     set's own model gives at these levels, as in [perturb()];
#'   * `side_effects`: the changes in the other targets that `evidence` admits, added up in their
#'     standard deviations, each by its most affected set. `n_affected` counts those that change by
#'     over half a standard deviation;
#'   * `rank`: sets that reach the goal come first, by their side effects, and then the others, by
#'     how near they come. For `"max"` and `"min"`, sets within half a standard error of the
#'     furthest count as reaching it;
#'   * `units`, of every level and prediction.
#' @examples
#' study <- simulate_time_course(seed = 1)
#' fit <- find_sets(study$data, study$regulators, study$targets, seed = 1)
#' optimize_expression(fit, "gene01", level = 1.5, from = "c1_r1_t3")
#' optimize_expression(fit, "gene02", level = "min", from = "c2")
#' @export
optimize_expression <- function(fit, target, level, from = NULL, evidence = c("specific", "any"),
                                threads = available_threads()) {
  check_fit(fit)
  target <- one_target(fit, target)
  goal <- as_level(level, "level", environment())
  evidence <- rlang::arg_match(evidence)
  threads <- check_threads(threads)
  check_evidence(fit, target, evidence)
  sets <- sets_of(fit, target)
  others <- sets_holding(fit, fit$members$regulator[member_rows(fit, sets)])
  others <- setdiff(others[has_evidence(fit, fit$sets$target[others], evidence)], sets)
  start <- resolve_start(fit, from, genes_read_by(fit, c(sets, others)))
  start <- lapply(start, function(levels) t(colMeans(levels)))

  progress <- progress_bar("Searching levels", length(sets))
  plans <- lapply(seq_along(sets), function(i) {
    progress(i - 1)
    plan_set(fit, sets[i], goal, start)
  })
  table <- bind_tables(lapply(plans, `[[`, "outcome"))
  scenarios <- lapply(plans, `[[`, "levels")
  table$set_prediction <- diag(mean_responses(fit, sets, scenarios, start))
  table[c("side_effects", "n_affected")] <- side_effects(fit, others, scenarios, start, threads)
  table$rank <- rank_plans(table, goal)
  if (!any(table$reached)) {
    cli::cli_inform(c(
      "!" = "No set brings {.val {target}} to {goal} within the observed range of its regulators.",
      i = "The nearest is {signif(table$prediction[table$rank == 1], 3)}."
    ))
  }

  levels <- unlist(scenarios)
  owner <- rep(seq_along(sets), lengths(scenarios))
  table <- tibble::tibble(
    target = target, evidence = evidence_of(fit, target[1]), set = fit$sets$set[sets[owner]],
    regulator = names(levels), start = unname(start$values[1, names(levels)]),
    level = unname(levels), table[owner, ], units = fit$data$normalization$units
  )
  table[order(table$rank), ]
}

# Gives the set's proposed `levels`, and one row of their `outcome`.
plan_set <- function(fit, set, goal, start, most_moved = 8) {
  members <- fit$members$regulator[member_rows(fit, set)]
  moved <- utils::head(members, most_moved)
  model <- response_model(fit, set, moved)
  start <- lapply(start, function(part) part[, genes_read_by(fit, set), drop = FALSE])
  # `x` has a row for each choice of levels.
  start_with <- function(x) {
    tried <- some_rows(start, rep(1, nrow(x)))
    tried$values[, moved] <- x
    tried
  }
  unit <- unname(column_spread(training_levels(fit, fit$sets$target[set])))
  levels <- stats::setNames(start$values[1, members], members)
  levels[moved] <- with_own_seed(1, search_levels(
    function(x) model$predict(start_with(x)) / unit, goal / unit, levels[moved],
    training_levels(fit, moved)
  ))
  proposed <- start_with(t(levels[moved]))
  prediction <- model$predict(proposed)
  margin <- stats::qnorm(0.975) * model$error(proposed)
  list(levels = levels, outcome = list(
    prediction = prediction, reached = is.infinite(goal) || abs(prediction - goal) <= 0.05 * unit,
    lower = prediction - margin, upper = prediction + margin,
    goal = if (is.finite(goal)) goal else NA_real_, baseline = model$predict(start),
    model = model$name
  ))
}

side_effects <- function(fit, sets, scenarios, start, threads) {
  responses <- mean_responses(fit, sets, c(list(numeric()), scenarios), start, threads)
  targets <- fit$sets$target[sets]
  spread <- column_spread(training_levels(fit, unique(targets)))
  effects <- lapply(seq_along(scenarios), function(i) {
    change <- abs(responses[i + 1, ] - responses[1, ])
    vapply(split(change, as_levels(targets)), max, 0) / spread
  })
  list(vapply(effects, sum, 0), vapply(effects, function(effect) sum(effect > 0.5), 0L))
}

rank_plans <- function(table, goal) {
  if (is.finite(goal)) {
    gap <- abs(table$prediction - goal)
    is_level <- table$reached
  } else {
    gap <- max(sign(goal) * table$prediction) - sign(goal) * table$prediction
    is_level <- gap <= (table$upper - table$prediction)[which.min(gap)] / stats::qnorm(0.975) / 2
  }
  order(order(ifelse(is_level, 0, gap), table$side_effects))
}
