# The fit and its tables.

# Covers the fit and the data object inside it. A change that an older version would misread takes
# a new number, and the older formats in tests/testthat/formats must still open.
fit_format <- 1L

new_sets <- function(target = character(), set = integer(), size = integer(), rmse = numeric()) {
  tibble::tibble(target = target, set = set, size = size, rmse = rmse)
}

# Within a set, the most important member comes first.
new_members <- function(sets, regulator = character(), importance = numeric(), sign = integer()) {
  set <- rep(seq_len(nrow(sets)), sets$size)
  members <- tibble::tibble(
    target = sets$target[set], set = sets$set[set], regulator = regulator,
    importance = importance, sign = sign
  )
  members[order(set, -importance), ]
}

new_fit <- function(tc, problem, table, found) {
  part <- function(name, empty) bind_tables(c(list(empty), lapply(found, `[[`, name)))
  sets <- part("sets", new_sets())
  errors <- part("errors", NULL)
  table$shortlist <- NULL
  table$rmse_ensemble <- NA_real_
  for (column in setdiff(names(errors), "target")) {
    table[[column]][match(errors$target, table$target)] <- errors[[column]]
  }
  table$n_sets <- tabulate(match(sets$target, table$target), nrow(table))
  table$rmse_minimal <- sets$rmse[match(table$target, sets$target)]
  searched <- is.na(table$status)
  table$status[searched] <- ifelse(table$n_sets[searched] > 0, "found", "no small set")
  if (problem$rule$type == "validated") table$evidence[table$n_sets == 0] <- NA
  structure(
    list(
      format = fit_format, version = regsets_version(), data = tc,
      regulators = problem$regulators, allowed = problem$allowed, rule = problem$rule,
      seed = problem$seed, replicates = problem$replicates, pools = problem$pools,
      notes = problem$notes, targets = table, sets = sets,
      members = part("members", new_members(new_sets())),
      models = do.call(c, lapply(found, `[[`, "models"))
    ),
    class = "regsets_fit"
  )
}

check_fit <- function(fit, arg = caller_arg(fit), call = caller_env()) {
  check_class(fit, "regsets_fit", "find_sets()", arg, call)
  check_format(fit, fit_format, "fit", call)
}

check_format <- function(saved, known, noun, call) {
  if (isTRUE(saved$format > known)) {
    cli::cli_abort(c(
      "This {noun} is in format {saved$format}, from regsets {saved$version}, which is newer than
       regsets {regsets_version()} can read.",
      i = "Update regsets to open it."
    ), class = "regsets_format_error", call = call)
  }
  invisible(saved)
}

#' @importFrom generics tidy
#' @export
generics::tidy

#' The tables of a fit
#'
#' @inheritSection rules What a set shows
#' @param x The result of [find_sets()].
#' @param what One of `"members"`, `"sets"` and `"targets"`.
#' @param ... Not used.
#' @return A tibble, ordered by target. Every RMSE is on held-out pairs, in the units of the
#'   normalised data, and `NA` when nothing is held out.
#'
#'   `"members"` has a row for each regulator in each set: `target`, `evidence`, `set` (1 is the
#'   minimal set), `regulator`, its `importance` in the set's model, and `sign` (+1, -1, or 0 for an
#'   effect that is not monotone).
#'
#'   `"sets"` has a row for each set: `target`, `evidence`, `set`, `size`, `regulators` (a list) and
#'   `rmse`.
#'
#'   `"targets"` has a row for every target that was asked for:
#'   * `status`: `"found"`, or why there is no set. `"not predictable"`: regulators do not beat the
#'     target's own level and batch. `"no small set"`: they do, but no few of them do. `"constant"`:
#'     its training responses do not vary. `"no regulators"`: it has no candidate but itself.
#'   * `evidence` and `n_sets`.
#'   * `p_value` for "not predictable", and `q_value`, its Benjamini-Hochberg adjustment.
#'   * `rmse_all`, `rmse_minimal` and `rmse_ensemble`: with all candidates, with the minimal set,
#'     and for the mean prediction of all sets.
#'   * Controls that use no regulator. `rmse_no_change`: the level stays. `rmse_own_history`: half
#'     the current level and half the series' mean training response. `rmse_replicate_mean`: the
#'     replicates' current mean stays.
#' @examples
#' study <- simulate_time_course(seed = 1)
#' fit <- find_sets(study$data, study$regulators, study$targets, seed = 1)
#' tidy(fit)
#' tidy(fit, "sets")
#' tidy(fit, "targets")
#' @export
tidy.regsets_fit <- function(x, what = c("members", "sets", "targets"), ...) {
  rlang::check_dots_empty()
  check_fit(x)
  what <- rlang::arg_match(what)
  if (what == "targets") {
    return(x$targets[c(
      "target", "status", "evidence", "n_sets", "p_value", "q_value", "rmse_all", "rmse_minimal",
      "rmse_ensemble", "rmse_no_change", "rmse_own_history", "rmse_replicate_mean"
    )])
  }
  table <- x[[what]]
  if (what == "sets") {
    table <- tibble::add_column(table, regulators = set_members(x), .after = "size")
  }
  evidence <- x$targets$evidence[match(table$target, x$targets$target)]
  tibble::add_column(table, evidence = evidence, .after = "target")
}

# The regulators of each row of `fit$sets`.
set_members <- function(fit) {
  unname(split(fit$members$regulator, rep(seq_len(nrow(fit$sets)), fit$sets$size)))
}
