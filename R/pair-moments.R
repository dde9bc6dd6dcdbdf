#' Moments of gene pairs
#'
#' For each ordered pair of genes, the means over samples of `x^n * y^m`, where `x` is the regulator
#' and `y` the target. The values are not normalised here: see [normalize_arrays()] and
#' [steady_state()].
#'
#' @param x Expression with genes in rows: anything that [steady_state()] takes, or its result.
#' @param pairs A data frame with the columns `regulator` and `target`, which name rows of `x`. Any
#'   other table or matrix of two columns of names is taken in that order.
#' @param order One whole number: the highest power of each gene.
#' @param standardize `TRUE` or `FALSE`: whether each gene first becomes z-scores, by its population
#'   standard deviation.
#' @param assay Text: the assay of a container, as in [steady_state()].
#' @inheritParams shared_arguments
#' @return A matrix with a row for each pair and the columns `m0_0`, `m0_1`, ... `m6_6`, named by
#'   `n` and `m`.
#' @examples
#' x <- matrix(rnorm(60), 3, dimnames = list(c("a", "b", "c"), paste0("s", 1:20)))
#' pair_moments(x, data.frame(regulator = "a", target = c("b", "c")), order = 2)
#' @export
pair_moments <- function(x, pairs, order = 6, standardize = TRUE, assay = NULL,
                         threads = available_threads()) {
  call <- rlang::current_env()
  order <- check_count(order, max = 12)
  check_flag(standardize)
  threads <- check_threads(threads)
  x <- number_samples(x)
  x <- if (inherits(x, "regsets_data")) expression_of(x) else as_expression_matrix(x, assay)
  pairs <- as_pairs(pairs, call)
  genes <- union(unique(pairs$regulator), unique(pairs$target))
  absent <- setdiff(genes, rownames(x))
  if (length(absent) > 0) {
    cli::cli_abort("{.arg x} lacks {counted(absent, 'gene')} of {.arg pairs}:
                    {.val {some(absent)}}.")
  }
  x <- as.matrix(x[genes, , drop = FALSE])
  if (standardize) {
    scaled <- scale_genes(x)
    if (any(scaled$is_constant)) {
      cli::cli_abort(c(
        "Constant genes cannot be standardised: {.val {some(genes[scaled$is_constant])}}.",
        i = "Leave their pairs out."
      ))
    }
    x <- scaled$values
  } else if (!is.finite(max(abs(x))^(2 * order) * ncol(x))) {
    cli::cli_abort("The values of {.arg x} are too large for moments of order {order}.")
  }
  terms <- cbind(rep(0:order, each = order + 1), 0:order)
  recipe <- list(values = t(x) + 0, own = own_moments(x, order), terms = terms, compress = FALSE)
  listed <- pair_list(match(pairs$regulator, genes), match(pairs$target, genes))
  moments <- cpp_pair_features(recipe, listed, threads)
  dimnames(moments) <- list(NULL, paste0("m", terms[, 1], "_", terms[, 2]))
  moments
}

#' Divide each array by its mean
#'
#' The normalisation of Al-Aamri et al., which is done on the linear scale.
#'
#' @inheritParams pair_moments
#' @param logged Whether the values are base-2 logarithms, which are undone first: `TRUE`, `FALSE`,
#'   or `"auto"`, which takes them to be unless they are counts or positive and reach above 50.
#' @return A matrix on the linear scale, in which every column has the mean 1.
#' @examples
#' normalize_arrays(cbind(s1 = c(a = 100, b = 300), s2 = c(50, 50)))
#' @export
normalize_arrays <- function(x, logged = "auto", assay = NULL) {
  x <- if (inherits(x, "regsets_data")) {
    expression_of(x)
  } else {
    as.matrix(as_expression_matrix(number_samples(x), assay))
  }
  if (identical(logged, "auto")) {
    logged <- value_scale(x) == "other"
    if (logged) cli::cli_inform(c(i = "The values look like logarithms: raising 2 to them."))
  }
  if (check_flag(logged)) x <- 2^x
  means <- column_sums(x) / nrow(x)
  unusable <- colnames(x)[!is.finite(means) | means <= 0]
  if (length(unusable) > 0) {
    cli::cli_abort("On the linear scale, {.val {some(unusable)}} ha{?s/ve} no positive, finite
                    mean.")
  }
  x / rep(unname(means), each = nrow(x))
}

# Moments never refer to a sample, so a plain matrix need not name them.
number_samples <- function(x) {
  if (is.matrix(x) && is.null(colnames(x)) && ncol(x) > 0) colnames(x) <- seq_len(ncol(x))
  x
}

as_pairs <- function(pairs, call) {
  if (is.matrix(pairs)) pairs <- as.data.frame(pairs)
  ends <- c("regulator", "target")
  if (is.data.frame(pairs) && ncol(pairs) == 2 && !any(names(pairs) %in% ends)) {
    names(pairs) <- ends
  }
  as_gold(pairs, call, "pairs")
}

scale_genes <- function(x) {
  centre <- rowMeans(x)
  x <- x - centre
  spread <- sqrt(rowMeans(x * x))
  list(
    values = x / spread, centre = centre, spread = spread,
    is_constant = spread <= 1e-12 * abs(centre)
  )
}

own_moments <- function(x, order) {
  moments <- matrix(0, nrow(x), order)
  power <- 1
  for (k in seq_len(order)) {
    power <- power * x
    moments[, k] <- rowMeans(power)
  }
  moments
}

# Pairs as the C++ code takes them: see PairList in src/pairs/moments.h.
pair_list <- function(from, to, both_ways = FALSE, extra = matrix(0, 0, 0)) {
  list(from = from, to = to, both_ways = both_ways, extra = extra)
}
