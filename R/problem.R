# From a time course and gene lists to the matrices that the C++ core reads. Genes go in byte order
# and pairs in their canonical order, so results do not depend on the order of the input.

# Gives `regulators`, and `allowed`: each target's candidates by name, or NULL for no limits.
resolve_candidates <- function(regulators, tc, call = caller_env()) {
  if (!is.data.frame(regulators) || ncol(regulators) == 1) {
    return(list(regulators = sort_ids(resolve_genes(regulators, tc, "regulators", call))))
  }
  check_columns(regulators, c("regulator", "target"), call = call)
  edges <- lapply(regulators[c("regulator", "target")], as_text)
  known <- sort_ids(resolve_genes(unique(edges$regulator), tc, "regulators$regulator", call))
  targets <- sort_ids(resolve_genes(unique(edges$target), tc, "regulators$target", call))
  allowed <- split(match(edges$regulator, known), factor(edges$target, targets))
  list(regulators = known, allowed = lapply(allowed, function(columns) sort(unique(columns))))
}

resolve_targets <- function(targets, tc, call = caller_env()) {
  sort_ids(if (is.null(targets)) gene_ids(tc) else resolve_genes(targets, tc, "targets", call))
}

# `extra` genes follow the regulators as columns of `x`, but are never candidates.
new_problem <- function(tc, candidates, learner, seed, extra = NULL, call = caller_env()) {
  held_out <- tc$pairs$held_out
  regulators <- candidates$regulators
  learner <- size_learner(learner, sum(!held_out), length(regulators), call)
  values <- by_sample(tc, c(regulators, extra))
  x <- sample_rows(values, tc$pairs$from[!held_out])
  list(
    x = x, held_out_x = sample_rows(values, tc$pairs$from[held_out]),
    regulators = regulators, allowed = candidates$allowed, sized_learner = learner,
    learner = learner_spec(learner, x), seed = seed
  )
}

# `tc` may also be what slice_data() gives.
by_sample <- function(tc, genes) {
  if (!is.null(tc[["sliced"]])) {
    return(tc$sliced[, match(genes, colnames(tc$sliced)), drop = FALSE])
  }
  values <- t(expression_of(tc, genes))
  storage.mode(values) <- "double"
  values
}

sample_rows <- function(values, samples) {
  values[match(samples, rownames(values)), , drop = FALSE]
}

# Each target's levels, with a row for each pair. `pools` names each sample's pool of replicates.
target_data <- function(tc, problem, targets, pools = NULL) {
  values <- by_sample(tc, targets)
  pairs <- tc$pairs
  held_out <- pairs$held_out
  from <- if (tc$lagged) pairs$from else character()
  training_from <- from[!held_out[seq_along(from)]]
  held_out_from <- from[held_out[seq_along(from)]]
  list(
    names = targets,
    self = match(targets, problem$regulators, nomatch = 0),
    allowed = if (!is.null(problem$allowed)) lapply(problem$allowed[targets], as.integer),
    next_level = sample_rows(values, pairs$to[!held_out]),
    own = sample_rows(values, training_from),
    # Training pools only training samples, so held-out values cannot reach any choice.
    pooled = sample_rows(
      pool_replicates(sample_rows(values, unique(training_from)), pools), training_from
    ),
    held_out_next = sample_rows(values, pairs$to[held_out]),
    held_out_own = sample_rows(values, held_out_from),
    held_out_pooled = sample_rows(pool_replicates(values, pools), held_out_from)
  )
}

# Replaces each row, named by its sample, with the mean of the rows in its pool.
pool_replicates <- function(values, pools) {
  if (is.null(pools) || nrow(values) == 0) {
    return(values)
  }
  pooled <- group_means(values, pools[match(rownames(values), names(pools))])
  rownames(pooled) <- rownames(values)
  pooled
}

# For each row, the mean of its group's rows.
group_means <- function(values, group) {
  group <- as_levels(group)
  (rowsum(values, group) / tabulate(group))[group, , drop = FALSE]
}

# Numbers the distinct combinations of some vectors, in order of appearance.
as_levels <- function(...) {
  codes <- lapply(list(...), function(x) match(x, unique(x)))
  key <- if (length(codes) == 1) codes[[1]] else do.call(paste, codes)
  match(key, unique(key))
}

# The part of target_data() for some of its targets.
subset_targets <- function(data, keep) {
  lapply(data, function(part) if (is.matrix(part)) part[, keep, drop = FALSE] else part[keep])
}

# Why a target cannot be modelled at all, or NA.
obstacles <- function(data, problem) {
  has_candidates <- if (is.null(problem$allowed)) {
    length(problem$regulators) > (data$self > 0)
  } else {
    mapply(function(allowed, self) any(allowed != self), data$allowed, data$self)
  }
  first <- rep(data$next_level[1, ], each = nrow(data$next_level))
  status <- rep(NA_character_, length(data$names))
  status[!has_candidates] <- "no regulators"
  status[colSums(data$next_level != first) == 0] <- "constant"
  status
}

# At most `count` of the ids, spread evenly over them.
spread_over <- function(ids, count) {
  ids[unique(round(seq(1, length(ids), length.out = min(count, length(ids)))))]
}
