# The one front door from any container or path to a checked matrix. Sparse input stays sparse.
as_expression_matrix <- function(x, assay = NULL, arg = "x", call = caller_env()) {
  values <- unpack_expression(x, assay, arg, call)$values
  check_finite(values, arg, call)
  values
}

# Gives `values`, and the `sheet` and the relative library `sizes` where the container has them.
# Values are not checked yet, since a sample that is left out may have gaps.
unpack_expression <- function(x, assay = NULL, arg = "x", call = caller_env()) {
  if (!is.null(assay)) check_string(assay, call = call)
  input <- if (inherits(x, "SummarizedExperiment")) {
    unpack_summarized_experiment(x, assay, call)
  } else if (inherits(x, "ExpressionSet")) {
    assay <- choose_assay(Biobase::assayDataElementNames(x), assay, c("counts", "exprs"), call)
    list(values = Biobase::assayDataElement(x, assay), sheet = Biobase::pData(x))
  } else if (inherits(x, "DGEList")) {
    choose_assay("counts", assay, "counts", call)
    sizes <- x$samples$lib.size * x$samples$norm.factors
    list(values = x$counts, sheet = x$samples, sizes = if (any(x$samples$norm.factors != 1)) sizes)
  } else if (!is.null(assay)) {
    cli::cli_abort("{.arg assay} is given, but {.arg {arg}} has no assays.", call = call)
  } else if (is.character(x) && is.null(dim(x))) {
    list(values = read_expression(x))
  } else {
    list(values = x)
  }
  input$values <- check_dimnames(as_numeric_matrix(input$values, arg, call), arg, call)
  if (!is.null(input$sizes)) names(input$sizes) <- colnames(input$values)
  input
}

unpack_summarized_experiment <- function(x, assay, call) {
  names <- SummarizedExperiment::assayNames(x)
  is_only <- length(SummarizedExperiment::assays(x)) == 1 && is.null(names) && is.null(assay)
  assay <- if (is_only) 1 else choose_assay(names, assay, "counts", call)
  sheet <- as_sheet(SummarizedExperiment::colData(x))
  values <- SummarizedExperiment::assay(x, assay)
  sizes <- NULL
  if (inherits(x, "DESeqDataSet") && assay == "counts") {
    sizes <- sheet[["sizeFactor"]]
    if ("normalizationFactors" %in% names) {
      # After tximport there is a factor for each gene and sample. Their centre is the size factor.
      sizes <- exp(colMeans(log(SummarizedExperiment::assay(x, "normalizationFactors"))))
    }
  }
  list(values = values, sheet = sheet, sizes = sizes)
}

choose_assay <- function(names, assay, usual, call) {
  chosen <- if (is.null(assay) && length(names) == 1) names else intersect(assay %||% usual, names)
  if (length(chosen) == 0) {
    cli::cli_abort(
      c("{.arg assay} must name the assay to use.", i = "The assays are {.val {names}}."),
      call = call
    )
  }
  chosen[1]
}

is_sparse <- function(x) {
  isS4(x) && requireNamespace("Matrix", quietly = TRUE) && inherits(x, "sparseMatrix")
}

from_formal_matrix <- function(x) {
  if (is_sparse(x) || (inherits(x, "DelayedArray") && DelayedArray::is_sparse(x))) {
    methods::as(methods::as(methods::as(x, "CsparseMatrix"), "generalMatrix"), "dMatrix")
  } else if (inherits(x, "DataFrame")) {
    as_sheet(x)
  } else {
    as.matrix(x)
  }
}

as_numeric_matrix <- function(x, arg, call) {
  if (isS4(x) && length(dim(x)) == 2) x <- from_formal_matrix(x)
  if (is_sparse(x)) {
    return(x)
  }
  if (is.data.frame(x)) {
    return(frame_to_matrix(x, arg, call))
  }
  if (!is.matrix(x) || !is.numeric(x)) {
    abort_argument(x, "a numeric matrix, data frame, Bioconductor container or path", arg, call)
  }
  if (length(attributes(x)) > 2) attributes(x) <- list(dim = dim(x), dimnames = dimnames(x))
  x
}

check_dimnames <- function(x, arg, call) {
  if (any(dim(x) == 0)) {
    cli::cli_abort("{.arg {arg}} has {nrow(x)} gene{?s} and {ncol(x)} sample{?s}.", call = call)
  }
  ids <- list(
    check_ids(rownames(x), "gene", "row", arg, call),
    check_ids(colnames(x), "sample", "column", arg, call)
  )
  if (!identical(ids, dimnames(x))) dimnames(x) <- ids
  x
}

check_ids <- function(ids, kind, side, arg, call) {
  if (is.null(ids)) {
    cli::cli_abort("{.arg {arg}} needs {kind} names as its {side} names.", call = call)
  }
  ids <- trim(enc2utf8(unname(ids)))
  blank <- which(is.na(ids) | !nzchar(ids))
  if (length(blank) > 0) {
    cli::cli_abort("{.arg {arg}} has no {kind} name in {side} {some(blank)}.", call = call)
  }
  if (anyDuplicated(ids)) {
    cli::cli_abort(c(
      "{.arg {arg}} has duplicate {kind} names: {.val {some(unique(ids[duplicated(ids)]))}}.",
      i = if (kind == "gene") "Merge them with {.fn rowsum} or {.code read_expression(duplicates)}."
    ), call = call)
  }
  ids
}

trim <- function(text) {
  padded <- grep("^[\\h\\v]|[\\h\\v]$", text, perl = TRUE)
  if (length(padded) > 0) text[padded] <- trimws(text[padded], whitespace = "[\\h\\v]")
  text
}

stored_values <- function(x) {
  if (is_sparse(x)) x@x else x
}

cell_names <- function(x, index) {
  at <- arrayInd(index, dim(x))
  if (is_sparse(x)) at <- c(x@i[index] + 1, findInterval(index - 1, x@p))
  c(rownames(x)[at[1]], colnames(x)[at[2]])
}

check_finite <- function(x, arg, call) {
  values <- stored_values(x)
  if (length(values) == 0 || (is.finite(min(values)) && is.finite(max(values)))) {
    return(invisible(x))
  }
  bad <- which(!is.finite(values))
  first <- bad[1]
  cli::cli_abort(c(
    "{.arg {arg}} has {length(bad)} missing or infinite value{?s}.",
    x = "Gene {.val {cell_names(x, first)[1]}} is {values[first]} in sample
         {.val {cell_names(x, first)[2]}}.",
    i = if (identical(values[first], -Inf)) "Was the logarithm of zero taken?",
    i = "Fill them in, or leave out those genes or samples."
  ), call = call)
}
