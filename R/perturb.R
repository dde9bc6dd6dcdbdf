#' Predict a knock-down or an over-expression
#'
#' Holds some regulators at given levels, and predicts each target's response one step later through
#' each of its sets. A set without those regulators predicts no change, so rival sets disagree, and
#' `spread` says by how much.
#'
#' A forest is flat beyond the range that it was trained on. There it gives the direction of a
#' response but understates its size, and the result is marked `extrapolated`.
#'
#' @inheritSection rules What a set shows
#' @param fit The result of [find_sets()].
#' @param levels The levels to hold, in the units of the normalised data: numbers named by
#'   regulator, such as `c(TF01 = 0)`. `"min"` and `"max"` stand for the ends of a regulator's
#'   training range. A named list will do, and so will a data frame with the columns `regulator` and
#'   `level`, such as one set's rows from [optimize_expression()].
#' @param targets Gene ids as text, the path of a list of them, or `NULL` for every target that has
#'   a held regulator in one of its sets.
#' @param evidence `"specific"` to use only targets with that evidence, or `"any"`.
#' @param from The starting state: names of samples, conditions or series of the fit's data; or new
#'   raw expression in an object that [predict()][predict.regsets_fit] takes; or `NULL` for up to
#'   200 training samples. Responses are averaged over these samples.
#' @inheritParams shared_arguments
#' @return A tibble with a row for each set of each target:
#'   * `target`, `evidence` and `set`;
#'   * `perturbed`: whether the set has a held regulator;
#'   * `baseline` and `prediction`, without and with the perturbation, and the `change` between
#'     them;
#'   * `mean_change` and `spread`: the mean and the standard deviation of `change` over the target's
#'     sets. With one set, `spread` is 0;
#'   * `extrapolated`: whether a member of the set is held outside its training range.
#' @seealso [optimize_expression()], [suggest_experiments()]
#' @examples
#' study <- simulate_time_course(seed = 1)
#' fit <- find_sets(study$data, study$regulators, study$targets, seed = 1)
#' regulator <- tidy(fit)$regulator[1]
#' perturb(fit, setNames(-2, regulator))
#' perturb(fit, setNames("max", regulator), from = "c1")
#' @export
perturb <- function(fit, levels, targets = NULL, evidence = c("specific", "any"), from = NULL,
                    threads = available_threads()) {
  check_fit(fit)
  evidence <- rlang::arg_match(evidence)
  threads <- check_threads(threads)
  held <- resolve_levels(fit, levels)
  sets <- sets_of(fit, responding_targets(fit, held$regulator, targets, evidence))
  start <- resolve_start(fit, from, genes_read_by(fit, sets))
  scenarios <- list(numeric(), stats::setNames(held$level, held$regulator))
  perturbed <- sets %in% sets_holding(fit, held$regulator)
  responses <- matrix(0, 2, length(sets))
  responses[, perturbed] <- mean_responses(fit, sets[perturbed], scenarios, start, threads)
  unchanged <- mean_responses(fit, sets[!perturbed], scenarios[1], start, threads)
  responses[, !perturbed] <- rep(unchanged, each = 2)

  target <- fit$sets$target[sets]
  change <- responses[2, ] - responses[1, ]
  outside <- held$regulator[held$is_outside]
  if (length(outside) > 0) {
    cli::cli_inform(c(
      "!" = "{.val {some(outside)}} {?is/are} held outside the training range: see
             {.field extrapolated}."
    ))
  }
  tibble::tibble(
    target = target, evidence = evidence_of(fit, target), set = fit$sets$set[sets],
    perturbed = perturbed, baseline = responses[1, ], prediction = responses[2, ],
    change = change, mean_change = stats::ave(change, target),
    spread = stats::ave(change, target, FUN = function(x) if (length(x) > 1) stats::sd(x) else 0),
    extrapolated = sets %in% sets_holding(fit, outside)
  )
}

# Gives `regulator`, `level` and `is_outside`.
resolve_levels <- function(fit, levels, call = caller_env()) {
  levels <- as_level_list(levels, call)
  regulators <- names(levels)
  unknown <- setdiff(regulators, fit$regulators)
  if (length(unknown) > 0) {
    cli::cli_abort(c(
      "{.val {some(unknown)}} {?is/are} not among the regulators of this fit.",
      i = if (!any(unknown %in% gene_ids(fit$data))) {
        "{unmatched_causes(unknown, gene_ids(fit$data), fit$data$normalization$faint)[1]}"
      }
    ), call = call)
  }
  ends <- apply(training_levels(fit, regulators), 2, range)
  level <- vapply(seq_along(levels), function(i) {
    level <- as_level(levels[[i]], sprintf("levels[%s]", quoted(regulators[i])), call)
    if (is.finite(level)) level else ends[1 + (level > 0), i]
  }, 0)
  list(regulator = regulators, level = level, is_outside = level < ends[1, ] | level > ends[2, ])
}

as_level_list <- function(levels, call) {
  if (is.data.frame(levels) && "regulator" %in% names(levels)) {
    check_columns(levels, "level", call = call)
    levels <- stats::setNames(levels$level, levels$regulator)
  }
  if (length(levels) == 0 || !rlang::is_named(levels)) {
    abort_argument(levels, "levels named by regulator, such as `c(TF1 = 0)`", "levels", call)
  }
  repeated <- unique(names(levels)[duplicated(names(levels))])
  if (length(repeated) > 0) {
    cli::cli_abort("{.arg levels} names {.val {some(repeated)}} more than once.", call = call)
  }
  as.list(levels)
}

# One number, with "min" and "max" as -Inf and Inf. c(a = 1, b = "max") makes text of its number.
as_level <- function(level, arg, call) {
  number <- if (is.factor(level)) as.character(level) else level
  if (rlang::is_string(number)) {
    if (number %in% c("min", "max")) {
      return(if (number == "max") Inf else -Inf)
    }
    number <- utils::type.convert(number, as.is = TRUE)
  }
  if (!is_number(number)) abort_argument(level, "one number, \"min\" or \"max\"", arg, call)
  as.numeric(number)
}

has_evidence <- function(fit, targets, evidence) {
  evidence == "any" | evidence_of(fit, targets) == "specific"
}

responding_targets <- function(fit, regulators, targets, evidence, call = caller_env()) {
  unused <- setdiff(regulators, fit$members$regulator)
  if (length(unused) > 0) {
    cli::cli_inform(c("!" = "{.val {some(unused)}} {?is/are} in no set."))
  }
  targets <- if (is.null(targets)) {
    unique(fit$sets$target[sets_holding(fit, regulators)])
  } else {
    targets_with_sets(fit, targets, call = call)
  }
  leave_out("target", intersect(targets, regulators), "held at a level itself")
  targets <- setdiff(targets, regulators)
  trusted <- has_evidence(fit, targets, evidence)
  leave_out("target", targets[!trusted], "evidence not specific; see `evidence = \"any\"`")
  targets[trusted]
}

# Each set's mean prediction over the starting samples, with a row for each scenario. A scenario is
# the levels to hold, named by regulator.
mean_responses <- function(fit, sets, scenarios, start, threads = 1L) {
  count <- nrow(start$values)
  scenario <- rep(seq_along(scenarios), each = count)
  held <- some_rows(start, rep(seq_len(count), length(scenarios)))
  for (i in seq_along(scenarios)) {
    levels <- scenarios[[i]][names(scenarios[[i]]) %in% colnames(held$values)]
    held$values[scenario == i, names(levels)] <- rep(levels, each = count)
  }
  predictions <- predict_sets(fit, sets, held$values, held$pooled, threads)
  unname(rowsum(predictions, scenario)) / count
}

# Holds one regulator at a time. Column i of `levels`, named by its regulator, goes through
# `sets[i]`. Gives a vector in the order of `levels`.
single_responses <- function(fit, sets, levels, start) {
  responses <- levels
  for (set in unique(sets)) {
    own <- levels[, sets == set, drop = FALSE]
    scenarios <- Map(stats::setNames, own, colnames(own)[col(own)])
    genes <- genes_read_by(fit, set)
    own_start <- lapply(start, function(part) part[, genes, drop = FALSE])
    responses[, sets == set] <- mean_responses(fit, set, scenarios, own_start)
  }
  as.vector(responses)
}

#' Experiments that tell rival sets apart
#'
#' A target's sets predict it about equally well, so the data cannot say which of them acts on it.
#' This ranks the single knock-downs and over-expressions on which they disagree most. Each takes
#' one member to an end of its training range. Sets share no member, so its own set predicts a
#' change and all the rivals predict none.
#'
#' @inheritParams perturb
#' @param target Text: one gene with two or more sets.
#' @return A tibble with a row for each experiment, the most telling first:
#'   * `target` and `evidence`;
#'   * `regulator`, `perturbation` (`"knock-down"` or `"over-expression"`) and the `level` to hold;
#'   * the `set` that it tests, and the `change` that this set predicts;
#'   * `disagreement`, the largest difference between two sets' changes, and `signal_to_noise`, that
#'     difference over the ensemble's held-out RMSE.
#'
#'   With only one set there is nothing to tell apart, and the table is empty.
#' @examples
#' study <- simulate_time_course(seed = 1)
#' fit <- find_sets(study$data, study$regulators, study$targets, seed = 1)
#' suggest_experiments(fit, "gene02")
#' @export
suggest_experiments <- function(fit, target, from = NULL, evidence = c("any", "specific")) {
  check_fit(fit)
  target <- one_target(fit, target)
  check_evidence(fit, target, rlang::arg_match(evidence))
  sets <- sets_of(fit, target)
  start <- resolve_start(fit, from, genes_read_by(fit, sets))
  members <- leading_members(fit, sets, Inf)
  ends <- apply(training_levels(fit, members$regulator), 2, range)
  member <- as.vector(col(ends))
  baseline <- mean_responses(fit, sets, list(numeric()), start)
  responses <- single_responses(fit, sets[members$owner], ends, start)
  change <- responses - baseline[members$owner[member]]
  noise <- fit$targets$rmse_ensemble[fit$targets$target == target]
  table <- tibble::tibble(
    target = target, evidence = evidence_of(fit, target[1]), regulator = members$regulator[member],
    perturbation = c("knock-down", "over-expression")[row(ends)], level = as.vector(ends),
    set = members$set[member], change = change, disagreement = abs(change),
    signal_to_noise = abs(change) / noise
  )
  if (length(sets) == 1) {
    cli::cli_inform(c(i = "{.val {target}} has one set, so there is no rival to tell it from."))
    return(table[0, ])
  }
  table[order(-table$disagreement), ]
}

check_evidence <- function(fit, target, evidence, call = caller_env()) {
  if (!has_evidence(fit, target, evidence)) {
    cli::cli_abort(c(
      "The evidence for {.val {target}} is {.val {evidence_of(fit, target)}}, not {.val specific}:
       {grade_meanings[[evidence_of(fit, target)]]}.",
      i = "{.code evidence = \"any\"} uses its sets all the same."
    ), call = call)
  }
}
