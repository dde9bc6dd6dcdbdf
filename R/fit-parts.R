# Picks targets, sets and members out of a fit.

evidence_of <- function(fit, targets) {
  fit$targets$evidence[match(targets, fit$targets$target)]
}

# The rows of `fit$sets` for some targets.
sets_of <- function(fit, targets) {
  which(fit$sets$target %in% targets)
}

# The rows of `fit$members` for some rows of `fit$sets`.
member_rows <- function(fit, sets) {
  size <- fit$sets$size
  sequence(size[sets], from = cumsum(size)[sets] - size[sets] + 1)
}

# The rows of `fit$sets` that hold any of the regulators.
sets_holding <- function(fit, regulators) {
  unique(rep(seq_len(nrow(fit$sets)), fit$sets$size)[fit$members$regulator %in% regulators])
}

# The user's `targets` that have a set, in the order given. Says why the others have none.
targets_with_sets <- function(fit, targets, arg = "targets", call = caller_env()) {
  if (is.null(targets)) {
    return(unique(fit$sets$target))
  }
  targets <- resolve_genes(targets, fit$data, arg, call)
  status <- fit$targets$status[match(targets, fit$targets$target)]
  status[is.na(status)] <- "not a target of this fit"
  for (reason in setdiff(status, "found")) leave_out("target", targets[status == reason], reason)
  targets[status == "found"]
}

# One target that must have a set.
one_target <- function(fit, target, call = caller_env()) {
  if (is.factor(target)) target <- as.character(target)
  check_string(target, call = call)
  status <- fit$targets$status[match(target, fit$targets$target)]
  if (is.na(status)) cli::cli_abort("{.val {target}} is not a target of this fit.", call = call)
  if (status != "found") {
    cli::cli_abort("{.val {target}} has no set: its status is {.val {status}}.", call = call)
  }
  target
}

# Targets with sets: the specific ones first, and then by the strength of their evidence.
best_targets <- function(fit) {
  table <- fit$targets[fit$targets$n_sets > 0, ]
  gain <- table$rmse_ensemble / table$rmse_own_history
  table$target[order(table$evidence != "specific", table$p_value, gain)]
}

# The rows of `fit$sets` with each target's `most` best sets: the minimal set, and then those with
# the lowest held-out error.
best_sets <- function(fit, targets, most) {
  rows <- sets_of(fit, targets)
  sets <- fit$sets[rows, ]
  owner <- match(sets$target, targets)
  ranked <- order(owner, sets$set > 1, sets$rmse)
  kept <- ranked[sequence(tabulate(owner, length(targets))) <= most]
  rows[kept[order(owner[kept], kept)]]
}
