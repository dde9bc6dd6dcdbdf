# Gives the unique `ids` that the data has, and says what became of the others.
resolve_genes <- function(ids, tc, arg = "regulators", call = caller_env()) {
  genes <- gene_ids(tc)
  ids <- as_gene_list(ids, genes, arg, call)
  unmatched <- setdiff(ids, genes)
  if (length(unmatched) == 0) {
    return(ids)
  }
  causes <- unmatched_causes(unmatched, genes, tc$normalization$faint)
  # The causes quote users' ids, so cli gets them as values and never as templates.
  hints <- stats::setNames(sprintf("{causes[%d]}", seq_along(causes)), rep("i", length(causes)))
  if (length(unmatched) == length(ids)) {
    cli::cli_abort(
      c("None of the {.arg {arg}} matches a gene in the data: {.val {some(ids)}}.", hints),
      call = call
    )
  }
  cli::cli_inform(c(
    "!" = "{length(unmatched)} of {length(ids)} {.arg {arg}} match no gene in the data:
           {.val {some(unmatched)}}.",
    hints
  ))
  intersect(ids, genes)
}

is_list_path <- function(ids, genes) {
  length(ids) == 1 && !ids %in% genes &&
    (utils::file_test("-f", ids) || grepl("[.](txt|tsv|csv|xlsx?|gz)$", ids))
}

as_gene_list <- function(ids, genes, arg, call) {
  if (is.data.frame(ids) && ncol(ids) == 1) ids <- ids[[1]]
  if (!(is.character(ids) || is.factor(ids)) || length(ids) == 0) {
    abort_argument(ids, "gene ids as text, or the path of a list", arg, call)
  }
  ids <- as_text(ids)
  if (is_list_path(ids, genes)) ids <- read_gene_list(ids, genes, call)
  if (anyNA(ids)) {
    cli::cli_abort(c(
      "{.arg {arg}} has a missing value at position {which(is.na(ids))[1]}.",
      i = "Give the path of the list instead, which keeps a gene called NA as text."
    ), call = call)
  }
  # readLines() keeps a file's byte-order mark and quotes.
  strange <- !ids %in% genes
  ids[strange] <- unquote(sub("^\ufeff", "", ids[strange]))
  ids <- unique(ids[nzchar(ids)])
  if (length(ids) == 0) cli::cli_abort("{.arg {arg}} holds no gene ids.", call = call)
  ids
}

unmatched_causes <- function(ids, genes, faint) {
  causes <- if (any(ids %in% faint)) {
    paste(sum(ids %in% faint), "left out as barely expressed; `min_cpm = 0` keeps every gene.")
  }
  ids <- setdiff(ids, faint)
  spellings <- list(
    "letter case" = tolower,
    "a version suffix, as Ensembl ids have" = function(x) sub("[.][0-9]+(_PAR_Y)?$", "", x),
    "punctuation, which read.csv() alters" = function(x) name_key(make.names(x))
  )
  for (cause in names(spellings)) {
    twin <- genes[match(spellings[[cause]](ids), spellings[[cause]](genes))]
    first <- which(!is.na(twin))[1]
    if (!is.na(first)) {
      causes <- c(causes, sprintf(
        "%d would match but for %s: %s against %s.",
        sum(!is.na(twin)), cause, quoted(ids[first]), quoted(twin[first])
      ))
    }
    ids <- ids[is.na(twin)]
  }
  if (length(ids) > 0 && id_style(ids) != id_style(genes)) {
    causes <- c(causes, sprintf(
      "They look like %s, and the data has %s such as %s. `standardize_genes()` translates.",
      id_style(ids), id_style(genes), quoted(genes[1])
    ))
  }
  causes %||% sprintf("The data has genes such as %s.", toString(quoted(utils::head(genes, 3))))
}

id_style <- function(ids) {
  patterns <- c(
    "Ensembl ids" = "^ENS[A-Z]*[0-9]{6}", "numeric ids" = "^[0-9]+$", "probe ids" = "_at$|^ILMN_",
    "locus ids" = "^(AT[1-5CM]G[0-9]{5}|Y[A-P][LR][0-9]{3}[WC]|FBgn|WBGene|BSU_?[0-9]{5})"
  )
  shares <- vapply(patterns, function(pattern) mean(grepl(pattern, ids)), 0)
  if (max(shares) > 0.5) names(which.max(shares)) else "symbols"
}
