# The states that predictions start from. `values` holds normalised levels, with a row for each
# sample and for each replicate that it needs. `pools` numbers each row's replicates, and `rows`
# says where the samples that were asked for are, by name.

# The genes whose levels some rows of `fit$sets` need.
genes_read_by <- function(fit, sets) {
  unique(c(
    fit$members$regulator[member_rows(fit, sets)], if (fit$data$lagged) fit$sets$target[sets]
  ))
}

own_states <- function(fit, samples, genes) {
  values <- by_sample(fit$data, genes)
  pools <- if (is.null(fit$pools)) seq_len(nrow(values)) else fit$pools[rownames(values)]
  needed <- pools %in% pools[match(samples, rownames(values))]
  values <- values[needed, , drop = FALSE]
  list(
    values = values, pools = as_levels(pools[needed]),
    rows = stats::setNames(match(samples, rownames(values)), samples)
  )
}

new_states <- function(fit, newdata, genes, assay = NULL, call = caller_env()) {
  values <- normalize_new(fit, newdata, genes, assay, call)
  samples <- rownames(values)
  is_own <- is_own_sample(fit, values)
  pools <- seq_along(samples)
  is_whole_fit <- all(is_own) && length(samples) == nrow(fit$data$samples)
  if (inherits(newdata, "regsets_data") && !is.null(fit$pools) && !is_whole_fit) {
    sheet <- newdata$samples[match(samples, newdata$samples$sample), ]
    is_named <- !is.na(sheet$condition)
    pools <- as_levels(sheet$condition, sheet$time, ifelse(is_named, 0L, pools))
    is_own <- is_own & !is_named
  }
  states <- own_states(fit, samples[is_own], genes)
  rows <- stats::setNames(nrow(states$values) + cumsum(!is_own), samples)
  rows[is_own] <- states$rows
  list(
    values = rbind(states$values, values[!is_own, match(genes, colnames(values)), drop = FALSE]),
    pools = c(states$pools, nrow(states$values) + pools[!is_own]), rows = rows
  )
}

# Gives a row for each sample. Beside `genes` it keeps the others that the fit reads, so that
# whether a sample is recognised does not depend on the targets that were asked for.
normalize_new <- function(fit, newdata, genes, assay, call) {
  is_course <- inherits(newdata, "regsets_data")
  if (is.numeric(newdata) && is.null(dim(newdata))) newdata <- cbind(sample = newdata)
  x <- if (is_course) newdata$values else as_expression_matrix(newdata, assay, "newdata", call)
  genes <- union(genes, intersect(genes_read_by(fit, seq_len(nrow(fit$sets))), rownames(x)))
  values <- normalize_like(fit$data$normalization, x, genes, call = call)
  if (is_course) {
    newdata$values <- values
    newdata$normalization <- list(method = "none")
    values <- expression_of(newdata, genes)
  }
  t(values)
}

# Sums over genes in another order may differ in their last digits.
is_own_sample <- function(fit, values) {
  own <- sample_rows(by_sample(fit$data, colnames(values)), rownames(values))
  rowSums(abs(values - own) > 1e-10 * pmax(abs(own), 1)) %in% 0
}

pooled_levels <- function(states) {
  # A new sample may have the name of one of the fit's.
  values <- states$values
  rownames(values) <- seq_len(nrow(values))
  pool_replicates(values, stats::setNames(states$pools, rownames(values)))
}

# `values` and `pooled` of the samples that were asked for.
start_levels <- function(states) {
  some_rows(list(values = states$values, pooled = pooled_levels(states)), states$rows)
}

some_rows <- function(matrices, rows) {
  lapply(matrices, function(part) part[rows, , drop = FALSE])
}

training_starts <- function(fit) {
  unique(fit$data$pairs$from[!fit$data$pairs$held_out])
}

# The levels that the models were trained on, with a row for each sample.
training_levels <- function(fit, genes) {
  sample_rows(by_sample(fit$data, genes), training_starts(fit))
}

# The start_levels() that the user's `from` stands for.
resolve_start <- function(fit, from, genes, call = caller_env()) {
  if (is.null(from)) from <- spread_over(training_starts(fit), 200)
  if (is.factor(from)) from <- as.character(from)
  if (!is.character(from)) {
    if (is.null(dim(from)) && is.null(names(from))) {
      abort_argument(from, "the name of a sample or a condition, or expression", "from", call)
    }
    return(start_levels(new_states(fit, from, genes, call = call)))
  }
  if (length(from) == 0) abort_argument(from, "the name of a sample or a condition", "from", call)
  start_levels(own_states(fit, samples_named(fit$data, from, call), genes))
}

# A name is a sample's, or else a condition's, or else a series'.
samples_named <- function(tc, names, call) {
  pairs <- tc$pairs
  samples <- tc$samples$sample
  unique(unlist(lapply(names, function(name) {
    if (name %in% samples) {
      return(name)
    }
    within <- which(pairs$condition == name)
    if (length(within) == 0) within <- which(pairs$series == name)
    if (length(within) == 0) {
      conditions <- unique(stats::na.omit(pairs$condition))
      cli::cli_abort(c(
        "{.arg from} must name a sample, a condition or a series, not {.val {name}}.",
        i = "The samples are {.val {some(samples)}}.",
        i = if (length(conditions) > 0) "The conditions are {.val {some(conditions)}}."
      ), call = call)
    }
    intersect(samples, c(pairs$from[within], pairs$to[within]))
  })))
}
