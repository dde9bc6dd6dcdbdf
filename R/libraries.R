# The columns of the expression matrix, from the sheet's choice to the ones that are normalised.

# Sums run over genes in byte order, so that their rounding is the same for any order of rows.
# Dense matrices are taken a column at a time, which spares a copy of the whole.
column_sums <- function(x) {
  rows <- order(rownames(x), method = "radix")
  if (is_sparse(x)) {
    return(Matrix::colSums(x[rows, , drop = FALSE]))
  }
  sums <- vapply(seq_len(ncol(x)), function(j) sum(as.double(column_of(x, j, rows))), 0)
  stats::setNames(sums, colnames(x))
}

# Without the row names, which are slow to copy.
column_of <- function(x, j, rows = seq_len(nrow(x))) {
  x[rows + (j - 1) * nrow(x)]
}

are_whole <- function(values, block = 1e5) {
  for (start in seq(1, length(values), block)) {
    part <- values[start:min(start + block - 1, length(values))]
    if (any(part != trunc(part))) {
      return(FALSE)
    }
  }
  TRUE
}

# "counts", "linear" (such as TPM or intensities) or "other". Log values stay far below 50.
value_scale <- function(x) {
  values <- stored_values(x)
  if (length(values) == 0 || min(values) < 0 || max(values) <= 1) {
    "other"
  } else if (is.integer(values) || are_whole(values)) {
    "counts"
  } else if (max(values) > 50) {
    "linear"
  } else {
    "other"
  }
}

keep_libraries <- function(libraries, names) {
  if (!identical(names, colnames(libraries$values))) {
    libraries$values <- libraries$values[, names, drop = FALSE]
  }
  libraries$sizes <- libraries$sizes[names]
  libraries$depth <- libraries$depth[names]
  libraries
}

select_libraries <- function(input, sheet, call) {
  libraries <- keep_libraries(input, intersect(colnames(input$values), sheet$ids))
  check_finite(libraries$values, "x", call)
  libraries$scale <- value_scale(libraries$values)
  libraries
}

sum_repeats <- function(libraries, design, call) {
  repeats <- design[!duplicated(design$column), ]
  if (identical(repeats$column, repeats$library)) {
    return(libraries)
  }
  if (libraries$scale == "other") {
    cli::cli_abort(c(
      "Only counts can be summed, and these values are not on a linear scale.",
      i = "Use {.code replicates = \"average\"}."
    ), call = call)
  }
  repeats <- repeats[order(repeats$column, method = "radix"), ]
  x <- libraries$values[, repeats$column, drop = FALSE]
  group <- factor(repeats$library, unique(repeats$library))
  libraries$values <- if (is_sparse(x)) {
    Matrix::tcrossprod(x, Matrix::fac2sparse(group))
  } else {
    t(rowsum(t(x) + 0, group))
  }
  if (!is.null(libraries$sizes)) {
    libraries$sizes <- rowsum(libraries$sizes[repeats$column], group)[, 1]
  }
  cli::cli_inform(c(i = "Summed {ncol(x)} libraries into {nlevels(group)} sample{?s}."))
  libraries
}

screen_depth <- function(libraries, drop_failed, call) {
  if (libraries$scale == "other") {
    return(libraries)
  }
  depth <- libraries$depth <- column_sums(libraries$values)
  if (drop_failed) {
    failed <- depth == 0 | depth < 0.01 * stats::median(depth)
    libraries <- keep_libraries(libraries, names(depth)[!failed])
    reason <- "failed library, under 1% of the median depth"
    libraries$dropped <- leave_out("sample", names(depth)[failed], reason)
  }
  libraries
}

# Names the libraries that are shallow, or unlike every other. They stay in: that is for the user.
find_outliers <- function(tc, depth) {
  share <- depth / stats::median(depth)
  share <- share[which(share < 0.1)]
  likeness <- unlike_samples(tc)
  outliers <- tibble::new_tibble(list(
    sample = as.character(c(names(share), names(likeness))),
    reason = c(
      sprintf("has %.2g%% of the median depth", 100 * share),
      sprintf("correlates at most %.2f with other samples", likeness)
    )
  ), nrow = length(share) + length(likeness))
  if (nrow(outliers) > 0) {
    cli::cli_inform(c(
      "!" = "Outlying: {some(paste(quoted(outliers$sample), outliers$reason))}.",
      i = "To leave a sample out, name it in {.arg exclude}."
    ))
  }
  outliers
}

# A sample is judged by its closest neighbour, so a condition with a strong response is no outlier.
unlike_samples <- function(tc, most_genes = 1000, most_samples = 2000) {
  n <- nrow(tc$samples)
  if (length(tc$genes) < 200 || n < 6 || n > most_samples || is_sparse(tc$values)) {
    return(numeric())
  }
  genes <- sort_ids(tc$genes)
  values <- expression_of(tc, genes[seq(1, length(genes), ceiling(length(genes) / most_genes))])
  if (tc$normalization$method != "log_cpm") values <- column_ranks(values)
  values <- values - rep(colMeans(values), each = nrow(values))
  norms <- pmax(sqrt(colSums(values^2)), .Machine$double.eps)
  likeness <- crossprod(values) / outer(norms, norms)
  diag(likeness) <- -1
  closest <- apply(likeness, 2, max)
  distance <- 1 - closest
  closest[distance > max(0.15, 4 * stats::median(distance))]
}

# One sort for all columns is several times as quick as rank() on each. Ties share the lowest rank,
# and each column's ranks start where the last one's ended, which a correlation does not mind.
column_ranks <- function(x) {
  sorted <- order(col(x), x, method = "radix")
  position <- seq_along(x)
  is_tie <- same_as_previous(x[sorted]) & row(x) > 1
  x[sorted] <- cummax(position * !is_tie)
  x
}
