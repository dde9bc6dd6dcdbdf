#' How stable are the sets?
#'
#' Repeats the search with new seeds on random subsets of the series, and counts how often each set
#' and each regulator comes back. It also says how closely each member follows a member of the
#' target's other sets. A correlation near 1 or -1 marks a co-expressed stand-in, which this study
#' cannot tell from its twin. A low one marks a real alternative.
#'
#' @param fit The result of [find_sets()].
#' @param targets Gene ids as text, or `NULL` for every target that has a set.
#' @param resamples One whole number: how many times to repeat the search.
#' @param fraction One number above 0 and at most 1: the share of the series that each repeat keeps,
#'   rounded to the nearest whole series. With 1, only the seed changes.
#' @inheritParams shared_arguments
#' @return A tibble with a row for each member of each set: `target`, `evidence`, `set`,
#'   `regulator`, and
#'   * `set_frequency`: the share of repeats in which exactly this set is among the target's sets;
#'   * `regulator_frequency`: the share in which the regulator is in any of them;
#'   * `closest`, `closest_set` and `correlation`: the member of another set that the regulator
#'     correlates with most over the training pairs, or `NA` for a target with one set.
#' @examples
#' study <- simulate_time_course(seed = 1)
#' fit <- find_sets(study$data, study$regulators, study$targets, seed = 1)
#' set_stability(fit, c("gene01", "gene02"), resamples = 5, seed = 1)
#' @export
set_stability <- function(fit, targets = NULL, resamples = 20, fraction = 0.8, seed = NULL,
                          threads = available_threads()) {
  check_fit(fit)
  check_count(resamples)
  check_number(fraction, min = 0.1, max = 1)
  threads <- check_threads(threads)
  targets <- targets_with_sets(fit, targets)
  members <- tidy(fit)[c("target", "evidence", "set", "regulator")]
  members <- members[members$target %in% targets, ]
  if (nrow(members) == 0) cli::cli_abort("None of the targets has a set.")

  set_keys <- function(members) {
    sorted <- function(ids) paste(sort(match(ids, fit$regulators)), collapse = " ")
    set <- as_levels(members$target, members$set)
    paste(members$target, vapply(split(members$regulator, set), sorted, "")[set])
  }
  edge_keys <- function(members) paste(members$target, match(members$regulator, fit$regulators))
  keys <- list(set = set_keys(members), edge = edge_keys(members))
  seeds <- with_own_seed(resolve_seed(seed), sample.int(.Machine$integer.max, resamples))
  progress <- progress_bar("Resampling", resamples)
  counts <- 0
  for (i in seq_len(resamples)) {
    again <- search_again(fit, unique(members$target), fraction, seeds[i], threads)$members
    counts <- counts + cbind(keys$set %in% set_keys(again), keys$edge %in% edge_keys(again))
    progress(i)
  }
  tibble::tibble(
    members,
    set_frequency = counts[, 1] / resamples, regulator_frequency = counts[, 2] / resamples,
    closest_members(fit, members)
  )
}

search_again <- function(fit, targets, fraction, seed, threads) {
  tc <- fit$data
  pairs <- tc$pairs[!tc$pairs$held_out, ]
  series <- unique(pairs$series)
  # Series are left out, never repeated: a copy would be the perfect predictor of its original.
  kept <- with_own_seed(seed, sample(series, max(1, round(fraction * length(series)))))
  tc$pairs <- if (sum(pairs$series %in% kept) >= 3) pairs[pairs$series %in% kept, ] else pairs
  problem <- sets_problem(tc, fit[c("regulators", "allowed")], fit$rule, seed)
  # The targets must clear the bar that the whole run set, however few are asked for here.
  p_values <- fit$targets$p_value
  bar <- fit$rule$fdr * mean(fit$targets$q_value[!is.na(p_values)] <= fit$rule$fdr)
  table <- screen_targets(tc, problem, targets, threads)
  table$status[table$status %in% "not predictable"] <- NA
  table$status[which(table$p_value > bar)] <- "not predictable"
  search_targets(tc, problem, table, threads)
}

closest_members <- function(fit, members) {
  pairs <- fit$data$pairs
  x <- sample_rows(by_sample(fit$data, unique(members$regulator)), pairs$from[!pairs$held_out])
  x <- scale(x) / sqrt(nrow(x) - 1)
  nearest <- rep(NA_integer_, nrow(members))
  correlation <- rep(NA_real_, nrow(members))
  column <- match(members$regulator, colnames(x))
  for (rows in split(seq_len(nrow(members)), members$target)) {
    correlations <- crossprod(x[, column[rows], drop = FALSE])
    strength <- abs(correlations)
    strength[is.na(strength) | outer(members$set[rows], members$set[rows], "==")] <- -1
    best <- cbind(seq_along(rows), max.col(strength, "first"))
    has_other <- strength[best] >= 0
    nearest[rows[has_other]] <- rows[best[has_other, 2]]
    correlation[rows[has_other]] <- correlations[best][has_other]
  }
  tibble::tibble(
    closest = members$regulator[nearest], closest_set = members$set[nearest],
    correlation = correlation
  )
}
