#' Rules: how sets are chosen
#'
#' `rule_validated()`, the default, first tests whether regulators predict a target better than its
#' own level and batch do, and controls false discoveries across targets. It then grades the
#' evidence, and chooses sets by their errors on pairs that the model did not see.
#'
#' `rule_published()` is the rule of Shen et al. (2024). It halves the regulators until the training
#' error is significantly worse than with all of them. It finds sets for every target, pure noise
#' included, so use it only to reproduce or compare with that paper.
#'
#' @section What a set shows:
#' A set predicts its target. A cause must predict, but prediction does not prove a cause: a set's
#' members may stand in for regulators that were not measured, or that act without a change in
#' their own expression. `evidence` says how much a target's sets show.
#'
#' * `"specific"`: replicates that differ in these regulators go on to differ in the target. The
#'   time profile that replicates share does not explain it, nor do offsets and drifts of series.
#' * `"profile"`: the regulators predict the target, but so would any gene with a like profile.
#' * `"untested"`: the published rule makes no such test.
#'
#' @param learner A learner: see [learners].
#' @param fdr One number between 0 and 1: the false discovery rate among targets that get sets.
#' @param alpha One number between 0 and 1. In `rule_validated()`, it bounds the chance that a
#'   target with no specific regulator is graded `"specific"`. In `rule_published()`, it is the
#'   level of the two-sided test for "significantly worse".
#' @param keep One number from 0 to 1: a further set must reach this share of the best set's gain
#'   over a model with no regulators.
#' @param max_size One whole number: the most regulators in a set.
#' @param max_sets,max_profile_sets Each one whole number: the most sets for any target, and for one
#'   graded `"profile"`.
#' @return A rule, for [find_sets()].
#' @references Shen B, Coruzzi GM, Shasha D (2024). Bipartite networks represent causality better
#'   than simple networks: evidence, algorithms, and applications. *Frontiers in Genetics*.
#'   \doi{10.3389/fgene.2024.1371607}
#' @examples
#' rule_validated(fdr = 0.01)
#' rule_published(learner_ridge())
#' @name rules
NULL

#' @rdname rules
#' @export
rule_validated <- function(learner = learner_forest(min_leaf = 3), fdr = 0.05, alpha = 0.05,
                           keep = 0.7, max_size = 8, max_sets = 25, max_profile_sets = 5) {
  check_learner(learner)
  settings <- list(
    fdr = check_number(fdr, 0, 1, open = TRUE), alpha = check_number(alpha, 0, 1, open = TRUE),
    keep = check_number(keep, 0, 1), max_size = check_count(max_size),
    max_sets = check_count(max_sets), max_profile_sets = check_count(max_profile_sets)
  )
  new_rule("validated", learner, settings)
}

#' @rdname rules
#' @export
rule_published <- function(learner = learner_forest(), alpha = 0.05) {
  check_learner(learner)
  settings <- list(alpha = check_number(alpha, 0, 1, open = TRUE))
  new_rule("published", learner, settings)
}

new_rule <- function(type, learner, settings) {
  structure(c(list(type = type, learner = learner), settings), class = "regsets_rule")
}

check_rule <- function(rule, call = caller_env()) {
  check_class(rule, "regsets_rule", "rule_validated() or rule_published()", call = call)
}

#' @export
format.regsets_rule <- function(x, ...) {
  paste(x$type, "rule,", format(x$learner))
}

#' @export
print.regsets_rule <- function(x, ...) {
  settings <- x[setdiff(names(x), c("type", "learner"))]
  cat("<regsets rule> ", format(x), "\n", sep = "")
  cat(toString(paste(names(settings), "=", settings)), "\n", sep = "")
  invisible(x)
}
