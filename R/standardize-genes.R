#' Translate gene names to their primary names
#'
#' A primary name stands for itself, and a gene's official symbol or locus name comes before another
#' gene's alias. An id that still fits several genes, or none, becomes `NA` with a warning. Nothing
#' is guessed, and nothing is merged: several probes of one gene give that gene several times.
#'
#' @param ids Text: gene names of any kind.
#' @param synonyms A data frame, or the path of a table, in one of three forms:
#'   * Two columns: the alias, then the primary name. A header such as `alias` or `synonym` tells
#'     them apart in either order. `|` separates several aliases in a cell.
#'   * SGD's `SGD_features.tab`.
#'   * UniProt's TSV download, with the column `Gene Names (primary)` and any of the other
#'     `Gene Names` columns.
#' @param to Which name is primary in SGD's and UniProt's tables: `"symbol"`, `"locus"` (the
#'   systematic name), or `"auto"`, which is SGD's locus and UniProt's symbol. A gene that lacks the
#'   one gets the other.
#' @param ignore_case `TRUE` or `FALSE`: whether an id with no exact match may match in another
#'   letter case. In some species, such as the fly, case tells genes apart.
#' @param details `TRUE` or `FALSE`: whether to give a table in place of the warning.
#' @return Text, with a primary name or `NA` for each id. With `details`, a tibble of `id`, `gene`,
#'   `status` (`"found"`, `"ambiguous"` or `"unknown"`) and the list `candidates`.
#' @examples
#' synonyms <- data.frame(alias = c("GAL4", "GAL81", "HSP12"), gene = "YPL248C")
#' synonyms$gene[3] <- "YFL014W"
#' standardize_genes(c("GAL81", "YFL014W"), synonyms)
#' standardize_genes(c("GAL4", "GAL99"), synonyms, details = TRUE)
#' @export
standardize_genes <- function(ids, synonyms, to = "auto", ignore_case = FALSE, details = FALSE) {
  call <- rlang::current_env()
  if (!is.character(ids) && !is.factor(ids)) abort_argument(ids, "text", "ids", call)
  check_choice(to, c("auto", "symbol", "locus"))
  check_flag(ignore_case)
  check_flag(details)
  known <- synonym_names(synonym_table(synonyms, call), to, call)
  text <- as_text(ids)
  candidates <- look_up_names(text, known$name, known)
  unknown <- which(lengths(candidates) == 0)
  in_other_case <- look_up_names(toupper(text[unknown]), toupper(known$name), known)
  if (ignore_case) candidates[unknown] <- in_other_case

  status <- c("unknown", "found", "ambiguous")[pmin(lengths(candidates), 2) + 1]
  genes <- stats::setNames(rep(NA_character_, length(ids)), names(ids))
  genes[status == "found"] <- unlist(candidates[status == "found"])
  if (details) {
    return(tibble::tibble(id = text, gene = unname(genes), status, candidates))
  }
  warn_untranslated(text, status, !ignore_case && any(lengths(in_other_case) > 0))
  genes
}

warn_untranslated <- function(ids, status, case_matters) {
  unknown <- unique(ids[status == "unknown"])
  ambiguous <- unique(ids[status == "ambiguous"])
  if (any(status != "found")) {
    cli::cli_warn(c(
      "{sum(status != 'found')} of {length(ids)} id{?s} became NA.",
      x = if (length(unknown) > 0) "{length(unknown)} unknown: {.val {some(unknown)}}.",
      x = if (length(ambiguous) > 0) "{length(ambiguous)} ambiguous: {.val {some(ambiguous)}}.",
      i = if (case_matters) "Some would match with {.code ignore_case = TRUE}.",
      i = "{.code details = TRUE} lists them all."
    ))
  }
}

# For each id, the genes that have it as a name of the best rank.
look_up_names <- function(ids, names, known) {
  is_best <- known$rank == known$rank[match(names, names)] & names %in% ids
  distinct <- unique(ids)
  genes <- split(known$gene[is_best], factor(match(names[is_best], distinct), seq_along(distinct)))
  genes[lengths(genes) > 1] <- lapply(genes[lengths(genes) > 1], \(x) sort_ids(unique(x)))
  unname(genes)[match(ids, distinct)]
}

is_alias_heading <- function(text) {
  pattern <- "^(gene)?(alias(es)?|synonyms?|old|previous|probe(set)?|from)(id|name|symbol)?$"
  grepl(pattern, name_key(text))
}

# Gives a list of text columns, named by `name_key()` where there is a header.
synonym_table <- function(synonyms, call) {
  if (rlang::is_string(synonyms)) {
    is_name <- function(cells) is_alias_heading(cells) | startsWith(name_key(cells), "genenames")
    synonyms <- reading(synonyms, call, {
      table <- split_header(read_grid(synonyms), is_name)
      cells <- table$body$cells
      stats::setNames(lapply(seq_len(ncol(cells)), \(j) cells[, j]), table$names)
    })
  } else if (!is.data.frame(synonyms)) {
    abort_argument(synonyms, "a data frame or a path", "synonyms", call)
  }
  columns <- lapply(synonyms, function(column) replace(as_text(column), is.na(column), ""))
  if (sum(lengths(columns)) == 0) cli::cli_abort("{.arg synonyms} has no rows.", call = call)
  stats::setNames(columns, name_key(rlang::names2(synonyms)))
}

# The columns of aliases and of primary names, in that order.
alias_columns <- function(columns, call) {
  columns <- Filter(function(column) any(nzchar(column)), columns)
  is_alias <- is_alias_heading(names(columns))
  is_primary <- grepl("^(gene|primary|systematic|symbol)(id|name|symbol)?$", names(columns))
  if (sum(is_alias) == 1 && sum(is_primary) == 1) {
    return(columns[c(which(is_alias), which(is_primary))])
  }
  if (length(columns) != 2) {
    cli::cli_abort(c(
      "{.arg synonyms} has {length(columns)} filled column{?s}, and is not SGD's or UniProt's.",
      i = "Give two columns, the alias and the primary name, or see {.fn standardize_genes}."
    ), call = call)
  }
  columns[order(!is_alias)]
}

# Gives every `name` of each `gene`, in order of `rank`: primary, official, alias.
synonym_names <- function(columns, to, call) {
  genes <- if ("genenamesprimary" %in% names(columns)) {
    uniprot_genes(columns)
  } else if (length(columns) >= 6 && any(grepl("^S[0-9]{9}$", columns[[1]]))) {
    to <- sub("auto", "locus", to)
    aliases <- strsplit(paste(columns[[1]], columns[[6]], sep = "|"), "|", fixed = TRUE)
    list(symbol = columns[[5]], locus = columns[[4]], aliases = aliases)
  } else {
    columns <- alias_columns(columns, call)
    aliases <- strsplit(columns[[1]], "|", fixed = TRUE)
    list(symbol = columns[[2]], locus = columns[[2]], aliases = aliases)
  }
  official <- genes[if (to == "locus") c("locus", "symbol") else c("symbol", "locus")]
  primary <- ifelse(nzchar(official[[1]]), official[[1]], official[[2]])
  known <- data.frame(
    name = check_decoded(trim(c(primary, official[[2]], unlist(genes$aliases))), call),
    gene = c(primary, primary, rep(primary, lengths(genes$aliases))),
    rank = rep(1:3, c(length(primary), length(primary), sum(lengths(genes$aliases))))
  )
  known[nzchar(known$name) & nzchar(known$gene), ]
}

# An entry is a protein. When several genes make it, each column lists them between semicolons.
uniprot_genes <- function(columns) {
  rows <- length(columns[[1]])
  parts <- function(key) {
    strsplit(sprintf("%s ", columns[[key]] %||% character(rows)), ";", fixed = TRUE)
  }
  count <- pmax(lengths(parts("genenamesprimary")), lengths(parts("genenamesorderedlocus")))
  # A cell that is not divided among the genes may name any of them.
  per_gene <- function(key) {
    cells <- parts(key)
    is_shared <- lengths(cells) != count
    cells[is_shared] <- Map(rep, lapply(cells[is_shared], paste, collapse = " "), count[is_shared])
    trim(as.character(unlist(cells)))
  }
  locus <- per_gene("genenamesorderedlocus")
  locus <- ifelse(nzchar(locus), locus, per_gene("genenamesorf"))
  others <- c("genenamessynonym", "genenamesorf", "genenames", "entry", "entryname")
  list(
    symbol = per_gene("genenamesprimary"), locus = sub(" .*", "", locus),
    aliases = strsplit(do.call(paste, c(list(locus), lapply(others, per_gene))), " +")
  )
}
