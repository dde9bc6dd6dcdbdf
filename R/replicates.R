# Which series follow the same time profile. Only training samples are looked at.

# Gives a tibble of `series`, `group` (series whose shared profile the evidence test removes) and
# `replicate` (series that are replicates of each other).
find_replicates <- function(tc, background) {
  pairs <- tc$pairs
  series <- unique(pairs$series)
  condition <- pairs$condition[match(series, pairs$series)]
  is_given <- !all(is.na(condition))
  group <- if (is_given) merge_singletons(as_levels(condition)) else rep(1L, length(series))
  replicate <- if (is_given) as_levels(condition, ifelse(is.na(condition), series, ""))

  # Comparing every series with every other stops being cheap at a few thousand.
  if (tc$lagged && length(series) <= 3000) {
    points <- training_points(tc, background)
    groups <- unlist(lapply(split(series, group), split_by_profile, points), recursive = FALSE)
    group <- as_levels(rep(seq_along(groups), lengths(groups))[match(series, unlist(groups))])
    if (!is_given) {
      alike <- unlist(Filter(function(members) share_profile(members, points), groups))
      replicate <- as_levels(group, ifelse(series %in% alike, "", series))
    }
  }
  tibble::new_tibble(
    list(series = series, group = group, replicate = replicate %||% seq_along(series)),
    nrow = length(series), given = is_given
  )
}

# Levels with one member each become one level.
merge_singletons <- function(level) {
  as_levels(ifelse(tabulate(level)[level] == 1, 0L, level))
}

# The standardised background genes, with a row for each series and time.
training_points <- function(tc, background) {
  pairs <- tc$pairs[!tc$pairs$held_out, ]
  series <- rep(pairs$series, 2)
  samples <- c(pairs$from, pairs$to)
  first <- !duplicated(as_levels(series, samples))
  values <- by_sample(tc, background)
  values <- scale(sample_rows(values, samples[first]))
  values <- values[, is.finite(values[1, ]), drop = FALSE]
  list(
    values = pmin(pmax(values, -3), 3), series = series[first],
    time = tc$samples$time[match(samples[first], tc$samples$sample)]
  )
}

# The correlation between series' shapes over time, and the least that counts as alike.
# `beyond_mean` first takes out what all these series have in common.
profile_similarity <- function(members, points, beyond_mean) {
  rows <- which(points$series %in% members)
  values <- points$values[rows, , drop = FALSE]
  member <- match(points$series[rows], members)
  time <- as_levels(points$time[rows])
  if (beyond_mean) values <- values - group_means(values, time)
  values <- values - group_means(values, member)
  products <- diag(1e-12, length(members))
  for (at in split(seq_along(rows), time)) {
    products[member[at], member[at]] <- products[member[at], member[at]] +
      tcrossprod(values[at, , drop = FALSE])
  }
  # Taking out the mean leaves unrelated series with a negative correlation.
  unrelated <- if (beyond_mean) -1 / (length(members) - 1) else 0
  list(
    correlation = (stats::cov2cor(products) - unrelated) / (1 - unrelated),
    least = max(0.2, 3.5 / sqrt(ncol(values)))
  )
}

# Splits series into groups, again and again, until no group holds a closer group. Series that are
# like no other stay together.
split_by_profile <- function(members, points) {
  if (length(members) < 4 || !any(members %in% points$series)) {
    return(list(members))
  }
  similar <- profile_similarity(members, points, beyond_mean = TRUE)
  # Rounding makes ties, and thus the tree, the same under any BLAS.
  tree <- stats::hclust(stats::as.dist(round(1 - similar$correlation, 8)), "average")
  merges <- sum(tree$height < 1 - similar$least)
  group <- merge_singletons(stats::cutree(tree, k = length(members) - merges))
  if (max(group) == 1) {
    return(list(members))
  }
  unlist(lapply(split(members, group), split_by_profile, points), recursive = FALSE)
}

share_profile <- function(members, points) {
  if (sum(members %in% points$series) < 2) {
    return(FALSE)
  }
  similar <- profile_similarity(members, points, beyond_mean = FALSE)
  mean(similar$correlation[upper.tri(similar$correlation)]) > similar$least
}

# Each sample's pool: the samples of its replicates at its time.
replicate_pools <- function(tc, replicates) {
  samples <- tc$samples
  replicate <- replicates$replicate[match(samples$series, replicates$series)]
  stats::setNames(as_levels(replicate, samples$time), samples$sample)
}

describe_replicates <- function(replicates) {
  groups <- unname(split(replicates$series, replicates$replicate))
  groups <- vapply(groups[lengths(groups) > 1], paste, "", collapse = " + ")
  if (length(groups) == 0) {
    return("No `condition` was given, and no series look like replicates of each other.")
  }
  cli::format_inline(
    "No `condition` was given. By their profiles, these series are taken as replicates: ",
    "{.val {some(groups, 4)}}."
  )
}
