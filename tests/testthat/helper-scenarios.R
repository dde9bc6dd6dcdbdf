# Made-up studies with known answers, apart from the package's own simulator. The benchmark of the
# default rule runs them at full size. Matrices have genes in rows.

scenario_design <- function(conditions, replicates, times) {
  design <- expand.grid(
    time = seq_len(times), replicate = seq_len(replicates), condition = seq_len(conditions)
  )
  design$series <- cumsum(design$time == 1)
  design$sample <- sprintf("s%03d", seq_len(nrow(design)))
  design
}

# One draw for each gene and each distinct value of `by`.
draw_by <- function(genes, by, draw = stats::rnorm) {
  by <- match(by, unique(by))
  matrix(draw(genes * max(by)), genes)[, by, drop = FALSE]
}

autocorrelate <- function(x, design, carry) {
  for (i in which(design$time > 1)) x[, i] <- carry * x[, i - 1] + sqrt(1 - carry^2) * x[, i]
  x
}

# Genes that have nothing to do with each other.
null_genes <- function(kind, genes, design) {
  noise <- function() draw_by(genes, design$sample)
  position <- rep((design$time - mean(design$time)) / stats::sd(design$time), each = genes)
  # One value for each series, which all genes share.
  by_series <- function(sd) rep(sd * draw_by(1, design$series), each = genes)
  profile <- function(delay = 0) {
    wave <- function(f) draw_by(genes, design$condition) * f((position + delay) * 1.5)
    wave(sin) + wave(cos) + 0.5 * draw_by(genes, design$condition) * position
  }
  switch(kind,
    white = noise(),
    autocorrelated = autocorrelate(noise(), design, 0.8),
    batch = noise() + 2 * draw_by(genes, design$replicate),
    heavy = draw_by(genes, design$sample, function(n) stats::rt(n, 2)),
    profile = profile() + 0.4 * noise(),
    technical = draw_by(genes, paste(design$condition, design$time)) + 0.1 * noise(),
    offsets = 1.5 * draw_by(genes, design$condition) + 0.5 * noise(),
    hidden_batch = 1.5 * draw_by(genes, design$series %% 2) + 0.5 * noise(),
    faint_batch = 0.5 * draw_by(genes, design$series %% 2) + noise(),
    sample_batch = 1.5 * draw_by(genes, sample(2, nrow(design), TRUE)) +
      0.5 * autocorrelate(noise(), design, 0.6),
    drift = draw_by(genes, design$series) * position + 0.4 * noise(),
    walk = autocorrelate(noise(), design, 0.95) + 0.2 * noise(),
    delayed = profile(by_series(0.25)) + 0.3 * noise(),
    stretched = profile() * (1 + by_series(0.3)) + 0.3 * noise(),
    skewed = exp(profile() + 0.3 * noise()),
    mixed = profile() * stats::rexp(genes) + 0.6 * autocorrelate(noise(), design, 0.5)
  )
}

# Targets of two regulators each. Target i has regulators 2i - 1 and 2i, going round the first
# `span` of them.
planted_genes <- function(x, count, design, combine = `+`, noise = 0.5, carry = 0.5, span = 40) {
  first <- (2 * seq_len(count) - 2) %% span + 1
  drive <- combine(x[first, , drop = FALSE], x[first + 1, , drop = FALSE])
  y <- noise * draw_by(count, design$sample)
  for (i in which(design$time > 1)) y[, i] <- y[, i] + carry * y[, i - 1] + drive[, i - 1]
  structure(y, first = first)
}

fit_scenario <- function(x, y, design, given = "condition", ...) {
  regulators <- sprintf("R%04d", seq_len(nrow(x)))
  targets <- sprintf("T%04d", seq_len(nrow(y)))
  values <- rbind(x, y)
  dimnames(values) <- list(c(regulators, targets), design$sample)
  design$batch <- design$replicate
  suppressMessages({
    tc <- time_course(values, design[c("sample", "series", "time", given)], normalize = "none")
    find_sets(tc, regulators, targets, seed = 1, ...)
  })
}

# For each planted target: whether its first set holds both regulators or their twins, and whether
# its sets are exactly the planted ones. Twins stand `twin_offset` places after their originals.
judge_planted <- function(fit, first, twin_offset = Inf) {
  sets <- tidy(fit, "sets")
  sets <- split(sets$regulators, factor(sets$target, tidy(fit, "targets")$target))
  originals <- function(set) sort((as.integer(sub("R", "", set)) - 1) %% twin_offset + 1)
  t(mapply(function(found, first) {
    found <- lapply(found, originals)
    wanted <- rep(list(c(first, first + 1)), if (is.finite(twin_offset)) 2 else 1)
    c(found = all(wanted[[1]] %in% unlist(found[1])), exact = identical(found, wanted))
  }, sets[seq_along(first)], first))
}
