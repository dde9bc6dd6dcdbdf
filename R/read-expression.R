#' Read an expression table
#'
#' Reads text tables (tabs, commas, semicolons or spaces; plain or compressed) and Excel workbooks,
#' including the output of featureCounts, HTSeq, STAR, salmon, RSEM and kallisto, GCT files and GEO
#' series matrices. Ids stay text. Titles, annotation columns and summary rows are left out, and a
#' message names them. Where a file can be read in two ways, the error names the argument that
#' settles it.
#'
#' @param path Text: the path of one table, or several paths, a folder or a pattern such as
#'   `"counts/*.txt"`. Several files must have the same genes. A lone sample that its file does not
#'   name is named after the file. Names on `path` take precedence.
#' @param id The name or number of the column of gene ids. `NULL` finds it.
#' @param columns The names or numbers of the columns to take. `NULL` takes every sample. From a
#'   file with several quantities for one sample it takes the counts, and from STAR's the strand
#'   that the reads came from: `"unstranded"`, `"forward"` or `"reverse"`.
#' @param genes_in `"rows"` or `"columns"`: where the file has its genes.
#' @param duplicates What to do with rows that have the same id: `"error"`, `"sum"` or `"mean"`.
#' @param decimal The decimal mark, `"."` or `","`. `NULL` finds it.
#' @param header `TRUE` or `FALSE`: whether the columns have names. `NULL` finds out.
#' @param skip The number of lines above the header. `NULL` finds it.
#' @param sheet The name or number of a workbook's sheet. `NULL` takes the first with such a table.
#' @param encoding Text: the encoding of a text file, as [iconv()] names it.
#' @return A numeric matrix with genes in rows, in the order of the (first) file.
#' @examples
#' path <- tempfile(fileext = ".csv")
#' writeLines(c("Heat shock;;;", "gene;length;t0;t30", "Sox2;700;1,5;12", "007;902;0;3,25"), path)
#' read_expression(path)
#' @export
read_expression <- function(path, id = NULL, columns = NULL, genes_in = "rows",
                            duplicates = "error", decimal = NULL, header = NULL, skip = NULL,
                            sheet = NULL, encoding = "UTF-8") {
  call <- rlang::current_env()
  check_choice(genes_in, c("rows", "columns"))
  check_choice(duplicates, c("error", "sum", "mean"))
  check_column_choice(id, one = TRUE)
  check_column_choice(columns)
  if (!is.null(decimal)) check_choice(decimal, c(".", ","))
  if (!is.null(header)) check_flag(header)
  if (!is.null(skip)) check_count(skip, min = 0)
  check_file_options(sheet, encoding)
  options <- list(
    id = id, columns = columns, genes_in = genes_in, decimal = decimal, header = header,
    skip = skip, sheet = sheet, encoding = encoding
  )
  paths <- expand_paths(path)
  tables <- with_each_message_once(lapply(paths, function(file) {
    reading(file, call, {
      x <- read_expression_file(file, options)
      merge_duplicates(if (genes_in == "columns") t(x) else x, duplicates)
    })
  }))
  x <- join_tables(name_samples(choose_strand(tables), paths), paths, call)
  warn_about_dates(rownames(x))
  if (anyNA(x)) {
    cli::cli_inform(c("!" = "{sum(is.na(x))} value{?s} {?is/are} missing, the first for gene and
                             sample {.val {cell_names(x, which(is.na(x))[1])}}."))
  }
  x
}

check_choice <- function(x, choices, arg = caller_arg(x), call = caller_env()) {
  check_string(x, arg, call)
  rlang::arg_match0(x, choices, arg_nm = arg, error_call = call)
}

check_column_choice <- function(x, one = FALSE, arg = caller_arg(x), call = caller_env()) {
  is_valid <- (is.character(x) || is.numeric(x)) && !anyNA(x) && length(x) >= 1
  if (!is.null(x) && (!is_valid || (one && length(x) > 1))) {
    abort_argument(x, if (one) "one name or number" else "column names or numbers", arg, call)
  }
}

expand_paths <- function(path, call = caller_env()) {
  if (!is.character(path) || length(path) == 0 || anyNA(path)) {
    abort_argument(path, "one or more paths", "path", call)
  }
  if (length(path) > 1 || utils::file_test("-f", path)) {
    return(path)
  }
  found <- if (dir.exists(path)) list.files(path, full.names = TRUE) else Sys.glob(path)
  found <- sort_ids(found[utils::file_test("-f", found)])
  if (length(found) == 0) {
    cli::cli_abort(c(
      "There is no file at {.file {path}}.",
      i = if (dir.exists(path)) "For a folder per sample, give a pattern: {.val out/*/quant.sf}."
    ), call = call)
  }
  found
}

# A hundred files from one tool give the same remarks.
with_each_message_once <- function(code) {
  seen <- character()
  withCallingHandlers(code, message = function(message) {
    text <- conditionMessage(message)
    if (text %in% seen) invokeRestart("muffleMessage")
    seen <<- c(seen, text)
  })
}

merge_duplicates <- function(x, duplicates) {
  ids <- rownames(x)
  if (!all(nzchar(ids))) {
    abort_reading(
      "Row {which(!nzchar(ids))[1]} of the table has values but no gene id.",
      i = "Remove it, or name another column in {.arg id}."
    )
  }
  if (!anyDuplicated(ids)) {
    return(x)
  }
  repeated <- unique(ids[duplicated(ids)])
  if (duplicates == "error") {
    abort_reading(
      "It has duplicate rows for {counted(repeated, 'gene')}: {.val {some(repeated)}}.",
      i = "Merge them with {.code read_expression(duplicates = \"sum\")} or {.code \"mean\"}, or
           name another column in {.arg id}.",
      i = date_hint(repeated)
    )
  }
  cli::cli_inform(c(i = "Took the {duplicates} of duplicate rows: {.val {some(repeated)}}."))
  sums <- rowsum(x, ids, reorder = FALSE)
  if (duplicates == "sum") sums else sums / tabulate(match(ids, rownames(sums)))
}

# STAR counts every library in three ways. One choice is made for all files, from all their reads.
choose_strand <- function(tables) {
  is_star <- vapply(tables, function(x) ncol(x) == 3 && colnames(x)[1] == "unstranded", NA)
  if (!any(is_star)) {
    return(tables)
  }
  totals <- Reduce(`+`, lapply(tables[is_star], colSums, na.rm = TRUE))
  strand <- c(which(totals[2:3] > 0.8 * sum(totals[2:3])) + 1, 1)[1]
  cli::cli_inform(c(
    i = "{round(100 * totals[2] / sum(totals[2:3]))}% of the reads are on the forward strand: using
         {.code columns = \"{names(totals)[strand]}\"}."
  ))
  tables[is_star] <- lapply(tables[is_star], function(x) x[, strand, drop = FALSE])
  tables
}

name_samples <- function(tables, paths) {
  is_single <- vapply(tables, ncol, 0) == 1
  own <- vapply(tables, function(x) colnames(x)[1], "")
  generic <- c(quantity_names, strand_names, "strandedfirst", "strandedsecond")
  by_file <- is_single & (name_key(own) %in% generic | own %in% own[duplicated(own)])
  given <- rlang::names2(paths)
  renamed <- ifelse(nzchar(given), given, file_stems(paths))
  for (i in which(by_file | (is_single & nzchar(given)))) colnames(tables[[i]]) <- renamed[i]
  tables
}

# What is left of a file's name without the endings that tools add, or else its folder's name.
file_stems <- function(paths) {
  endings <- paste0(
    "([._-]?(ReadsPerGene[.]out|Aligned([.]sortedByCoord)?[.]out)|",
    "[._-](htseq|(feature|gene|raw|read)?_?counts?|quant|abundance|sorted|markdup|dedup)|",
    "[.](gz|bz2|xz|txt|tsv|csv|tab|sf|xlsx?|out|genes|results|bam|sam|cram))+$"
  )
  paths <- chartr("\\", "/", paths)
  stems <- sub(endings, "", basename(paths), ignore.case = TRUE, perl = TRUE)
  is_generic <- grepl("^(quant|abundance|accepted_hits|)$", stems) |
    stems %in% stems[duplicated(stems)]
  folders <- basename(dirname(paths))
  stems[is_generic] <- folders[is_generic]
  if (anyDuplicated(stems) || any(stems %in% c("", "."))) basename(paths) else stems
}

join_tables <- function(tables, paths, call) {
  x <- tables[[1]]
  if (length(tables) > 1) {
    x <- do.call(cbind, unname(Map(align_genes, tables, paths, MoreArgs = list(x, paths[1], call))))
  }
  is_alignment <- grepl("[.](bam|sam|cram)$", colnames(x))
  if (any(is_alignment)) {
    stems <- file_stems(colnames(x)[is_alignment])
    cli::cli_inform(c(i = "Named samples after their alignment files: {.val {some(stems, 3)}}."))
    colnames(x)[is_alignment] <- stems
  }
  check_ids(colnames(x), "sample", "column", "path", call)
  x
}

align_genes <- function(x, path, first, first_path, call) {
  if (identical(rownames(x), rownames(first))) {
    return(x)
  }
  unshared <- c(setdiff(rownames(first), rownames(x)), setdiff(rownames(x), rownames(first)))
  if (length(unshared) > 0) {
    cli::cli_abort(c(
      "{.file {first_path}} and {.file {path}} differ in {counted(unshared, 'gene')}:
       {.val {some(unshared)}}.",
      i = "Is one cut short, or counted against another annotation? To join them on the genes that
           they share, read them one by one."
    ), call = call)
  }
  x[rownames(first), , drop = FALSE]
}

# Spreadsheets turn MARCH1 into 1-Mar, or into that day's serial number.
date_ids <- function(ids) {
  month <- "(jan|feb|m(ar|\u00e4r|rz)|apr|ma[iy]|jun|jul|aug|sept?|o[ck]t|nov|de[cz])[.]?"
  pattern <- paste0(
    "^(\\d{1,2}[-./ ]+", month, "([-/ ]\\d{2,4})?|", month, "[-/ ]\\d\\d|",
    "\\d{4}-\\d\\d-\\d\\d([ T][0-9:]+)?|\\d{1,2}[./]\\d{1,2}[./]\\d{4})$"
  )
  is_serial <- grepl("^(3[6-9]|4\\d)\\d{3}$", ids, perl = TRUE)
  if (any(is_serial) && mean(grepl("^\\d+$", ids, perl = TRUE)) > 0.5) is_serial <- FALSE
  ids[grepl(pattern, ids, ignore.case = TRUE, perl = TRUE) | is_serial]
}

date_hint <- function(ids) {
  if (length(date_ids(ids)) > 0) "Some look like gene names that a spreadsheet turned into dates."
}

warn_about_dates <- function(ids) {
  dates <- date_ids(ids)
  if (length(dates) > 0) {
    cli::cli_warn(c(
      "{.val {some(dates)}} look{?s/} like a gene name turned into a date.",
      i = "Spreadsheets do this to names such as MARCH1 and SEPT2. The ids are kept as they are."
    ), class = "regsets_date_ids")
  }
}
