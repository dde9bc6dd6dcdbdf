# `normalization` says how any sample is treated, and `scaling` holds the numbers of given samples.

fit_normalization <- function(libraries, method, lengths, min_cpm, is_training, call) {
  x <- libraries$values
  method <- choose_normalization(method, libraries, call)
  normalization <- list(method = method, scale = libraries$scale)
  if (method != "none") normalization$genes <- sort_ids(rownames(x))
  if (!is.null(lengths)) normalization$lengths <- check_lengths(lengths, x, method, call)
  if (method == "log_cpm" && is.null(lengths) && !is.null(libraries$sizes)) {
    normalization$sizes <- fit_sizes(x, libraries$sizes, call)
  }
  normalization$units <- describe_units(normalization)
  scaling <- fit_scaling(x, normalization, call)

  faint <- character()
  if (method == "log_cpm" && min_cpm > 0) {
    faint <- faint_genes(x, is_training, min_cpm * scaling$divisor, normalization, call)
    normalization$faint <- sort_ids(faint)
  }
  list(
    normalization = normalization, scaling = scaling, genes = setdiff(rownames(x), faint),
    dropped = leave_out("gene", faint, "barely expressed; see `min_cpm`")
  )
}

choose_normalization <- function(method, libraries, call) {
  if (method == "auto") {
    method <- if (libraries$scale == "other") "none" else "log_cpm"
    cli::cli_inform(c(i = switch(libraries$scale,
      counts = "The values look like counts: using `normalize = \"log_cpm\"`.",
      linear = "The values are on a linear scale: using `normalize = \"log_cpm\"`.",
      other = "The values look normalised already: using `normalize = \"none\"`."
    )))
  }
  if (method == "log_cpm") check_not_negative(libraries$values, "x", call)
  method
}

check_not_negative <- function(x, arg, call) {
  if (min(stored_values(x), 0) < 0) {
    cli::cli_abort(c(
      "{.arg {arg}} has negative values, but this normalisation needs counts or another linear
       scale.",
      i = "Have the values been logged or scaled already?"
    ), call = call)
  }
}

describe_units <- function(normalization) {
  per_million <- if (is.null(normalization$lengths)) "CPM" else "TPM"
  switch(normalization$method,
    none = "values as given",
    zscore = if (per_million == "TPM") "z-scores of TPM" else "z-scores",
    log_cpm = paste0(
      "log2(", per_million, " + 1)", if (!is.null(normalization$sizes)) ", by size factors"
    )
  )
}

check_lengths <- function(lengths, x, method, call) {
  if (method == "none") {
    cli::cli_abort("{.arg lengths} needs {.arg normalize} to be log_cpm or zscore.", call = call)
  }
  if (is.matrix(lengths) && ncol(lengths) == 1) lengths <- lengths[, 1]
  if (!is.numeric(lengths) || is.null(names(lengths))) {
    abort_argument(lengths, "numbers named by gene", "lengths", call)
  }
  check_not_negative(x, "x", call)
  genes <- sort_ids(rownames(x))
  lengths <- stats::setNames(as.numeric(lengths[genes]), genes)
  unusable <- genes[!is.finite(lengths) | lengths <= 0]
  if (length(unusable) > 0) {
    cli::cli_abort(
      "{.arg lengths} has no positive length for {counted(unusable, 'gene')}:
       {.val {some(unusable)}}.",
      call = call
    )
  }
  lengths
}

# Size factors are relative to their own study. To place a new sample on the same scale, this keeps
# the profile of some well-expressed genes, to which its median ratio is then taken.
fit_sizes <- function(x, sizes, call, most_genes = 2000) {
  unusable <- names(sizes)[!is.finite(sizes) | sizes <= 0]
  if (length(unusable) > 0) {
    cli::cli_abort("The size factor of {.val {some(unusable)}} is not positive.", call = call)
  }
  depth <- column_sums(x)
  sizes <- sizes * exp(mean(log(depth[depth > 0] / sizes[depth > 0])))
  ranked <- rownames(x)[order(-row_sums(x > 0), -row_sums(x), rownames(x), method = "radix")]
  common <- as.matrix(x[utils::head(ranked, most_genes), , drop = FALSE])
  profile <- rowMeans(common / rep(sizes, each = nrow(common)))
  list(known = sizes, depth = depth, profile = profile[profile > 0])
}

library_sizes <- function(x, depth, sizes) {
  if (is.null(sizes)) {
    return(depth)
  }
  ratios <- as.matrix(x[names(sizes$profile), , drop = FALSE]) / sizes$profile
  result <- apply(ratios, 2, stats::median)
  result[result == 0] <- depth[result == 0]
  known <- which(sizes$depth[names(depth)] == depth)
  result[known] <- sizes$known[names(depth)[known]]
  result
}

row_sums <- function(x) {
  if (is_sparse(x)) Matrix::rowSums(x) else rowSums(x)
}

per_length <- function(x, normalization) {
  if (is.null(normalization$lengths)) x else x / unname(normalization$lengths[rownames(x)])
}

# A z-score does not change when a sample is multiplied, so TPM's last step can be skipped for it.
fit_scaling <- function(x, normalization, call) {
  if (normalization$method == "none") {
    return(list())
  }
  x <- per_length(x, normalization)
  total <- column_sums(x)
  if (normalization$method == "log_cpm") {
    scaling <- list(divisor = library_sizes(x, total, normalization$sizes) / 1e6)
  } else {
    centre <- total / nrow(x)
    scaling <- list(centre = centre, divisor = sqrt(squared_deviations(x, centre) / nrow(x)))
  }
  flat <- colnames(x)[scaling$divisor <= 1e-12 * abs(scaling$centre %||% 0)]
  if (length(flat) > 0) {
    cli::cli_abort(c(
      "Every gene has the same value in {.val {some(flat)}}, which cannot be normalised.",
      i = "Leave {cli::qty(flat)}{?it/them} out."
    ), call = call)
  }
  scaling
}

squared_deviations <- function(x, centre) {
  if (!is_sparse(x)) {
    return(column_sums((x - rep(unname(centre), each = nrow(x)))^2))
  }
  stored <- diff(x@p)
  x@x <- (x@x - rep(unname(centre), stored))^2
  column_sums(x) + (nrow(x) - stored) * centre^2
}

apply_normalization <- function(x, genes, scaling, normalization) {
  x <- if (is_sparse(x)) as.matrix(x[genes, , drop = FALSE]) else x[genes, , drop = FALSE]
  x <- per_length(x, normalization)
  by_sample <- function(numbers) rep(unname(numbers), each = nrow(x))
  switch(normalization$method,
    none = x + 0,
    log_cpm = log2(x / by_sample(scaling$divisor) + 1),
    zscore = (x - by_sample(scaling$centre)) / by_sample(scaling$divisor)
  )
}

# Only training samples count, since no choice may look at a held-out response. `least` is the
# lowest value, in each sample, at which a gene is expressed.
faint_genes <- function(x, is_training, least, normalization, call) {
  level <- per_length(x, normalization)
  least <- unname(replace(least, !is_training, Inf))
  if (is_sparse(x)) {
    times <- tabulate(level@i[level@x >= rep(least, diff(level@p))] + 1, nrow(x))
  } else {
    times <- integer(nrow(x))
    for (j in which(is_training)) times <- times + (column_of(level, j) >= least[j])
  }
  reads <- as.vector(x %*% as.numeric(is_training))
  faint <- times < 2 | (normalization$scale == "counts" & reads < 10)
  if (all(faint)) {
    cli::cli_abort(c(
      "Every gene is barely expressed.",
      i = "{.code min_cpm = 0} keeps them all."
    ), call = call)
  }
  rownames(x)[faint]
}

# Gives `genes` of new samples, treated as the training samples were.
normalize_like <- function(normalization, newdata, genes, assay = NULL, call = caller_env()) {
  x <- as_expression_matrix(newdata, assay, "newdata", call)
  absent <- setdiff(genes, rownames(x))
  if (length(absent) > 0) {
    cli::cli_abort(c(
      "{.arg newdata} lacks {counted(absent, 'gene')}: {.val {some(absent)}}.",
      i = if (all(absent %in% colnames(x))) "It is transposed: genes must be in rows."
    ), call = call)
  }
  check_same_scale(x, normalization, call)
  if (normalization$method != "none") {
    absent <- setdiff(normalization$genes, c(rownames(x), normalization$faint))
    if (length(absent) > 0) {
      cli::cli_abort(c(
        "{.arg newdata} lacks {counted(absent, 'gene')}: {.val {some(absent)}}.",
        i = "Each sample is normalised across all the genes of the training data."
      ), call = call)
    }
    x <- x[intersect(normalization$genes, rownames(x)), , drop = FALSE]
    normalization$sizes <- usable_sizes(normalization$sizes, rownames(x))
  }
  apply_normalization(x, genes, fit_scaling(x, normalization, call), normalization)
}

usable_sizes <- function(sizes, genes) {
  if (!is.null(sizes)) sizes$profile <- sizes$profile[names(sizes$profile) %in% genes]
  sizes
}

check_same_scale <- function(x, normalization, call) {
  if (normalization$method == "log_cpm") check_not_negative(x, "newdata", call)
  was_linear <- normalization$scale != "other"
  is_linear <- max(stored_values(x), 0) > 50 && value_scale(x) != "other"
  if (if (was_linear) value_scale(x) == "other" && normalization$method != "none" else is_linear) {
    cli::cli_warn(c(
      "{.arg newdata} seems to be on another scale than the training data.",
      i = "The training values were {if (!was_linear) 'not ' else ''}counts or the like."
    ))
  }
}
