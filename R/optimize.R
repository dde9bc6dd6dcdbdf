#' Regulator levels that bring a target to a wanted level
#'
#' For each of a target's sets, finds the regulator levels that bring the target to `level` one step
#' later. They stay within the range seen in training, and as near the starting state as possible,
#' measured in each regulator's standard deviations. Where the level cannot be reached, they come as
#' close as the set allows. Of a set with over 8 regulators, only the 8 most important move.
#'
#' A forest flattens a response towards the ends of its range, so levels read off it would miss. For
#' a forest, the levels therefore come from a smooth regression on the same regulators and training
#' pairs, with slopes, bends and pairwise products. Other learners are searched as they are.
#'
#' @inheritSection rules What a set shows
#' @inheritParams perturb
#' @param target Text: one gene that has a set.
#' @param level The goal: one number, in the units of the normalised data, or `"max"` or `"min"`.
#' @param from The starting state: the name of a sample, a condition or a series of the fit's data;
#'   or new raw expression, as for [predict()][predict.regsets_fit]; or `NULL` for the training
#'   samples. Several samples stand for their mean.
#' @return A tibble with a row for each regulator in each set, the best set first:
#'   * `target`, `evidence`, `set` and `regulator`;
#'   * the regulator's `start` and its proposed `level`;
#'   * the target's `prediction` at the set's levels, and whether the goal is `reached`. `"max"` and
#'     `"min"` always are;
#'   * `lower` and `upper`: a 95% interval for the level that a sample would show, if the set's
#'     regulators are causes. It rests on the held-out error, or on the training error when nothing
#'     is held out;
#'   * the `goal` (`NA` for `"max"` and `"min"`), and the `baseline`: the prediction with nothing
#'     changed;
#'   * `model_prediction`: what the set's own model, and so [perturb()], gives at these levels;
#'   * `side_effects`: the changes in the other targets that `evidence` admits, added up in their
#'     standard deviations, each by its most affected set. `n_affected` counts those that change by
#'     over half a standard deviation;
#'   * `rank`: sets that reach the goal come first, by their side effects, and then the others, by
#'     how near they come. For `"max"` and `"min"`, sets within half a standard error of the furthest
#'     come first;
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

  plans <- lapply(sets, function(set) plan_set(fit, set, goal, start))
  table <- bind_tables(lapply(plans, `[[`, "outcome"))
  scenarios <- lapply(plans, `[[`, "levels")
  table$model_prediction <- diag(mean_responses(fit, sets, scenarios, start))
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
  model <- if (fit$rule$learner$type == "forest") smooth_response else learner_response
  model <- model(fit, set, moved, start)
  levels <- stats::setNames(start$values[1, members], members)
  baseline <- model$predict(t(levels[moved]))
  unit <- column_spread(training_levels(fit, fit$sets$target[set]))
  levels[moved] <- with_own_seed(1, search_levels(
    function(x) model$predict(x) / unit, goal / unit, levels[moved], training_levels(fit, moved)
  ))
  prediction <- model$predict(t(levels[moved]))
  margin <- stats::qnorm(0.975) * model$error(t(levels[moved]))
  list(levels = levels, outcome = list(
    prediction = prediction, reached = is.infinite(goal) || abs(prediction - goal) <= 0.02 * unit,
    lower = prediction - margin, upper = prediction + margin,
    goal = if (is.finite(goal)) goal else NA_real_, baseline = baseline
  ))
}

# The start_levels() of every pair, and the `target`'s next level.
pair_levels <- function(fit, set) {
  pairs <- fit$data$pairs
  target <- by_sample(fit$data, fit$sets$target[set])
  c(
    start_levels(own_states(fit, pairs$from, genes_read_by(fit, set))),
    list(target = target[match(pairs$to, rownames(target))])
  )
}

# The two kinds of response give `predict` and `error`: functions of the levels of `moved`, with a
# row for each state to try.
learner_response <- function(fit, set, moved, start) {
  start <- lapply(start, function(part) part[, genes_read_by(fit, set), drop = FALSE])
  error <- fit$sets$rmse[set]
  if (is.na(error)) {
    pairs <- pair_levels(fit, set)
    error <- rmse(predict_sets(fit, set, pairs$values, pairs$pooled), cbind(pairs$target))
  }
  list(error = function(x) error, predict = function(x) {
    tried <- lapply(start, function(part) part[rep(1, nrow(x)), , drop = FALSE])
    tried$values[, moved] <- x
    drop(predict_sets(fit, set, tried$values, tried$pooled))
  })
}

smooth_response <- function(fit, set, moved, start) {
  target <- fit$sets$target[set]
  current_in <- function(levels) {
    own <- levels$values[, if (fit$data$lagged) target else character(), drop = FALSE]
    cbind(own, own - levels$pooled[, colnames(own), drop = FALSE])
  }
  pairs <- pair_levels(fit, set)
  x <- pairs$values[, moved, drop = FALSE]
  held_out <- fit$data$pairs$held_out
  part <- function(values, rows) values[rows, , drop = FALSE]
  current <- current_in(pairs)
  model <- fit_smooth_model(part(x, !held_out), part(current, !held_out), pairs$target[!held_out])
  misses <- (model$predict(x, current)$mean - pairs$target)[held_out]
  noise <- max(model$noise, sqrt(mean(misses^2)), na.rm = TRUE)
  at <- function(x, ...) model$predict(x, part(current_in(start), rep(1, nrow(x))), ...)
  list(
    predict = function(x) at(x)$mean,
    error = function(x) sqrt(noise^2 + at(x, with_variance = TRUE)$variance)
  )
}

# The levels nearest to `start`, within the range of `seen`, at which `response` meets `goal`. The
# response may be rough, so this searches clouds of points that shrink around the best so far.
search_levels <- function(response, goal, start, seen, cloud = 250) {
  ends <- apply(seen, 2, range)
  spread <- column_spread(seen)
  # Points are columns here.
  confine <- function(points) pmin(pmax(points, ends[1, ]), ends[2, ])
  origin <- confine(start)
  at_origin <- response(t(origin))
  direction <- if (goal > at_origin) 1 else -1
  cost <- function(points) {
    value <- direction * response(t(points))
    shortfall <- if (is.finite(goal)) pmax(direction * goal - value, 0) else -value
    # Distance is cheap, so it only decides between points that do about equally well.
    shortfall + 1e-3 * sqrt(colSums(((points - start) / spread)^2))
  }
  # Slides each point along its line from the start, to where a straight response meets the goal.
  aim <- function(points) {
    stretch <- 1.0001 * (goal - at_origin) / (response(t(points)) - at_origin)
    stretch[!is.finite(stretch)] <- 1
    confine(origin + (points - origin) * rep(stretch, each = nrow(points)))
  }
  best <- origin
  for (radius in c(1, 1, 0.7^(1:14))) {
    steps <- matrix(stats::rnorm(cloud * length(start)), length(start))
    steps <- radius * (ends[2, ] - ends[1, ]) * steps * (stats::runif(length(steps)) < 0.6)
    points <- cbind(best, confine(best + steps), replace_each(best, origin))
    if (is.finite(goal)) points <- cbind(points, aim(points))
    best <- points[, which.min(cost(points))]
  }
  # The goal lies on the way from the start to any point that is past it.
  for (width in 200^-(0:2)) {
    points <- best + outer(origin - best, seq(0, width, length.out = 201))
    best <- points[, which.min(cost(points))]
  }
  confine(best)
}

# A copy of `x` for each of its elements, with that one taken from `y`.
replace_each <- function(x, y) {
  copies <- matrix(x, length(x), length(x))
  diag(copies) <- y
  copies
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
