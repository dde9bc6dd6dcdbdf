# What the study's design explains by itself, as the nuisances that the C++ tests remove.

# A nuisance is a list of factors and the degrees of freedom that they leave.
new_nuisance <- function(level) {
  list(factors = list(list(level = level, trend = numeric())), df = length(level) - max(level))
}

add_factor <- function(nuisance, level, spent, trend = numeric()) {
  nuisance$factors <- c(nuisance$factors, list(list(level = level, trend = trend)))
  nuisance$df <- nuisance$df - spent
  nuisance
}

is_nested <- function(inner, outer) {
  max(as_levels(inner, outer)) == max(inner)
}

# A pair carries the batches of both its samples. A batch of one pair has no mean to estimate.
batch_levels <- function(tc) {
  pairs <- tc$pairs[!tc$pairs$held_out, ]
  from_batch <- tc$samples$batch[match(pairs$from, tc$samples$sample)]
  level <- merge_singletons(as_levels(from_batch, pairs$batch))
  as_levels(ifelse(tabulate(level)[level] == 1, which.max(tabulate(level)), level))
}

# Genes that show what chance looks like here: the regulators, or more genes where those are few.
background_genes <- function(tc, regulators, least = 100, most = 500) {
  others <- if (length(regulators) < least) sort_ids(setdiff(gene_ids(tc), regulators))
  c(spread_over(regulators, most), spread_over(others, max(0, least - length(regulators))))
}

validated_design <- function(tc, problem, background, replicates) {
  pairs <- tc$pairs[!tc$pairs$held_out, ]
  group <- replicates$group[match(pairs$series, replicates$series)]
  batch <- batch_levels(tc)
  cell <- as_levels(group, pairs$time, pairs$step)
  beyond_batch <- new_nuisance(batch)
  beyond_profile <- new_nuisance(cell)
  if (!is_nested(cell, batch)) beyond_profile <- add_factor(beyond_profile, batch, max(batch) - 1)
  columns <- match(background, colnames(problem$x))
  x <- problem$x[, columns, drop = FALSE]
  offsets <- has_offsets(tc, background, cell)
  nuisances <- function(base, group) {
    profile <- if (offsets) add_series(base, pairs, group, batch, trends = FALSE) else base
    patterns <- shared_patterns(x, profile)
    list(
      beyond_profile = add_patterns(profile, patterns),
      beyond_series = add_patterns(add_series(base, pairs, group, batch), patterns)
    )
  }
  strict <- nuisances(beyond_profile, group)
  can_grade <- strict$beyond_profile$df >= 6 && strict$beyond_series$df >= 4
  if (!can_grade) strict <- nuisances(beyond_batch, batch)
  c(strict, list(
    beyond_batch = beyond_batch, background = columns, can_grade = can_grade,
    profile_share = if (can_grade) share_removed(x, beyond_batch, beyond_profile) else 0
  ))
}

# The share of the variance beyond one nuisance that a larger one removes, for the typical gene.
share_removed <- function(x, smaller, larger) {
  variance <- function(nuisance) colSums(cpp_remove_nuisance(nuisance, x)^2) / nuisance$df
  max(0, stats::median(1 - variance(larger) / variance(smaller), na.rm = TRUE), na.rm = TRUE)
}

add_patterns <- function(nuisance, patterns) {
  for (k in seq_len(ncol(patterns))) {
    nuisance <- add_factor(nuisance, rep(1L, nrow(patterns)), 1, patterns[, k])
  }
  nuisance
}

# Gives each series an offset, and a trend where it is long enough. The mean offset and trend of a
# `group` are already in the nuisance, so they cost nothing more.
add_series <- function(nuisance, pairs, group, batch, trends = TRUE) {
  series <- merge_singletons(as_levels(pairs$series))
  position <- stats::ave(pairs$time, group, FUN = function(time) match(time, sort(unique(time))))
  is_long <- trends & !is.na(position) & stats::ave(series, pairs$series, FUN = length) >= 4
  trend <- ifelse(is_long, position - stats::ave(position, series), 0)
  trend <- trend / pmax(sqrt(stats::ave(trend^2, series, FUN = sum)), 1e-9)
  beyond_groups <- function(keep) max(0, length(unique(series[keep])) - length(unique(group[keep])))
  absorbed <- if (length(nuisance$factors) > 1 && is_nested(series, batch)) max(batch) - 1 else 0
  spent <- max(0, beyond_groups(TRUE) - absorbed) + beyond_groups(is_long)
  add_factor(nuisance, series, spent, trend)
}

# Whether genes keep an offset in each series. Their level two steps back then predicts them beyond
# their current level, which mere carry-over does not allow.
has_offsets <- function(tc, background, cell) {
  pairs <- tc$pairs[!tc$pairs$held_out, ]
  later <- which(same_as_previous(pairs$series) & pairs$from == c("", pairs$to[-nrow(pairs)]))
  if (length(later) == 0) {
    return(FALSE)
  }
  values <- by_sample(tc, background)
  deviations <- function(samples) {
    levels <- sample_rows(values, samples)
    levels - group_means(levels, cell[later])
  }
  current <- deviations(pairs$from[later])
  beyond_current <- function(x) {
    x - sweep(current, 2, colSums(x * current) / colSums(current^2), "*")
  }
  before <- beyond_current(deviations(pairs$from[later - 1]))
  after <- beyond_current(deviations(pairs$to[later]))
  correlation <- colSums(before * after) / sqrt(colSums(before^2) * colSums(after^2))
  isTRUE(mean(correlation, na.rm = TRUE) > 0.04)
}

# Patterns over the pairs that many genes share, such as a batch that nobody recorded: principal
# components that hold a fifth of the variance, and twice what noise would give.
shared_patterns <- function(x, nuisance) {
  residuals <- cpp_remove_nuisance(nuisance, x)
  lengths <- sqrt(colSums(residuals^2))
  residuals <- sweep(residuals[, lengths > 0, drop = FALSE], 2, lengths[lengths > 0], "/")
  most <- min(5, nuisance$df %/% 5)
  if (ncol(residuals) < 20 || most < 1) {
    return(matrix(0, nrow(x), 0))
  }
  components <- svd(residuals, nu = most, nv = 0)
  noise_edge <- (1 + sqrt(ncol(residuals) / nuisance$df))^2
  least <- max(2 * noise_edge, 0.2 * ncol(residuals))
  components$u[, components$d[seq_len(most)]^2 > least, drop = FALSE]
}

# What the user should know about the design before trusting any set.
design_notes <- function(tc, design, replicates, regulators) {
  pairs <- tc$pairs[!tc$pairs$held_out, ]
  replicate <- replicates$replicate[match(pairs$series, replicates$series)]
  transitions <- if (tc$lagged) max(as_levels(replicate, pairs$time)) else nrow(pairs)
  # How many regulators would correlate above 0.8 with any profile by chance.
  lookalikes <- regulators * stats::pbeta(1 - 0.8^2, max(transitions - 2, 0.1) / 2, 0.5)
  c(
    if (tc$lagged && !attr(replicates, "given")) describe_replicates(replicates),
    if (lookalikes >= 1) {
      sprintf(paste(
        "The training pairs hold only %d distinct transitions, too few to tell %d regulators apart",
        "by their profiles: about %.0f would match any profile by chance. More conditions or time",
        "points would help, and so would fewer candidate regulators."
      ), transitions, regulators, lookalikes)
    },
    if (!design$can_grade) {
      paste(
        "Too few series share their time points to separate a regulator's effect from the time",
        "profile, so no target can be graded \"specific\". More replicates, sampled at the same",
        "times, would help."
      )
    }
  )
}
