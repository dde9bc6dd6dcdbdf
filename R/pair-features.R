# What describes a pair of probes, and the model of principal components and RE-WKLR on that.

# See FeatureRecipe in src/pairs/moments.h. A z-score's first two moments are constant.
feature_recipe <- function(z, centre, spread, protocol) {
  own <- own_moments(z, 6)[, 3:6, drop = FALSE]
  if (protocol == "validated") own <- unname(cbind(asinh(own), centre, log(spread)))
  each_own <- seq_len(ncol(own))
  terms <- rbind(cbind(rep(1:6, each = 6), 1:6), cbind(each_own, 0), cbind(0, each_own))
  list(values = t(z), own = own, terms = unname(terms), compress = protocol == "validated")
}

# A few responses that move most genes, such as growth and stress, dominate a plain correlation.
# These profiles, a column for each probe, take each singular value to the power 1/4, which lets the
# weak and specific responses count. The mean product of two is their cosine.
balanced_profiles <- function(z, most_axes = 300) {
  is_tall <- nrow(z) > ncol(z)
  axes <- eigen(if (is_tall) crossprod(z) else tcrossprod(z), symmetric = TRUE)
  kept <- seq_len(min(most_axes, sum(axes$values > 1e-10 * axes$values[1])))
  singular <- sqrt(axes$values[kept])
  profiles <- t(axes$vectors[, kept, drop = FALSE])
  if (is_tall) profiles <- tcrossprod(profiles, z) / singular
  profiles <- profiles * singular^0.25
  profiles / rep(pmax(sqrt(colMeans(profiles^2)), 1e-100), each = length(kept))
}

mean_products <- function(columns, from, to, threads) {
  recipe <- list(values = columns, own = matrix(0), terms = cbind(1, 1), compress = FALSE)
  drop(cpp_pair_features(recipe, pair_list(from, to), threads))
}

# A regulon is a regulator's known targets, held as the sum of their profiles.
fit_regulons <- function(data, edges) {
  gene_profiles <- rowsum(t(data$profiles), data$gene) / tabulate(data$gene)
  targets <- split(edges$to, edges$from)
  sums <- lapply(targets, function(to) colSums(gene_profiles[to, , drop = FALSE]))
  list(
    columns = unname(cbind(data$profiles, do.call(cbind, sums))),
    slot = match(data$gene, as.integer(names(targets))), size = unname(lengths(targets)),
    keys = gene_keys(data, edges$from, edges$to),
    own_share = unname(colMeans(t(gene_profiles)[, data$gene, drop = FALSE] * data$profiles))
  )
}

# How alike the target is to the regulator, and to the regulator with its regulon. A target is never
# compared with itself, so a known edge has the features that it would have if it were unknown.
likeness_features <- function(data, regulons, from, to, both_ways, threads) {
  direct <- mean_products(data$profiles, from, to, threads)
  if (both_ways) {
    direct <- c(direct, direct)
    reversed <- from
    from <- c(from, to)
    to <- c(to, reversed)
  }
  pooled <- direct
  known <- which(!is.na(regulons$slot)[from])
  slot <- regulons$slot[from[known]]
  to <- to[known]
  is_member <- gene_keys(data, data$gene[from[known]], data$gene[to]) %in% regulons$keys
  others <- mean_products(regulons$columns, length(data$probes) + slot, to, threads) -
    is_member * regulons$own_share[to]
  pooled[known] <- (direct[known] + others) / sqrt(1 + regulons$size[slot] - is_member)
  cbind(direct, pooled, deparse.level = 0)
}

# `source` holds the prepared `data`, and `regulons` unless the features are the moments alone.
described_pairs <- function(source, pairs, both_ways, threads) {
  listed <- pair_list(pairs$from, pairs$to, both_ways)
  if (!is.null(source$regulons)) {
    listed$extra <- likeness_features(
      source$data, source$regulons, pairs$from, pairs$to, both_ways, threads
    )
  }
  listed
}

pair_features <- function(source, pairs, threads, both_ways = FALSE) {
  cpp_pair_features(source$data$recipe, described_pairs(source, pairs, both_ways, threads), threads)
}

# Log odds. With `both_ways`, those of the reversed pairs follow.
pair_links <- function(source, pairs, threads, both_ways = FALSE, model = source$model) {
  listed <- described_pairs(source, pairs, both_ways, threads)
  cpp_score_pairs(source$data$recipe, listed, model$projection, model$fit, threads)
}

principal_projection <- function(features, components, call) {
  projection <- cpp_principal_projection(features, components)
  if (ncol(projection) == 0) cli::cli_abort("No feature varies between the rows.", call = call)
  projection
}

# Several values of `settings$sigma` or `settings$lambda` are tuned.
fit_pair_model <- function(features, y, tau, settings) {
  projection <- principal_projection(features, settings$components, NULL)
  points <- features %*% projection
  chosen <- list(
    sigma = settings$sigma %||% (median_distance(points, NULL) * settings$widths),
    lambda = settings$lambda
  )
  tuning <- NULL
  if (any(lengths(chosen) > 1)) {
    tuning <- tune_rewklr(
      points, y, chosen$sigma, chosen$lambda,
      rounds = 3, tau = tau, landmarks = min(settings$landmarks, 250), threads = settings$threads
    )
    chosen <- tuning[tuning$best, ]
  }
  fit <- rewklr(
    points, y, chosen$sigma, chosen$lambda, tau,
    landmarks = settings$landmarks, threads = settings$threads
  )
  list(projection = projection, fit = fit, tuning = tuning)
}
