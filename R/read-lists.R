#' Read a sample sheet
#'
#' [time_course()] reads a sheet from its path in the same way. Call this to choose a workbook's
#' sheet or an encoding, or to edit the table first.
#'
#' @param path Text: the path of a text table or an Excel workbook.
#' @inheritParams read_expression
#' @return A tibble in which every column is text.
#' @examples
#' path <- tempfile(fileext = ".csv")
#' writeLines(c("Sample;Series;Time", "001;ctl;0", "002;ctl;30 min"), path)
#' read_samples(path)
#' @export
read_samples <- function(path, sheet = NULL, encoding = "UTF-8") {
  check_string(path)
  check_file_options(sheet, encoding)
  table <- read_sample_sheet(path, rlang::current_env(), sheet, encoding)
  tibble::as_tibble(table, .name_repair = "minimal")
}

is_design_name <- function(cells) {
  matches_any(
    name_key(cells), "samples?(id|name)?", "time(point)?", "series", "condition", "batch",
    "replicate"
  )
}

is_sheet_grid <- function(grid) {
  top <- utils::head(grid$cells, 10)
  any(apply(top, 1, function(row) sum(is_design_name(unique(row))) > 1))
}

read_sample_sheet <- function(path, call, sheet = NULL, encoding = "UTF-8") {
  reading(path, call, {
    table <- split_header(read_grid(path, sheet, encoding, is_sheet_grid), is_design_name, TRUE)
    cells <- table$body$cells
    if (nrow(cells) == 0) abort_reading("It lists no samples.")
    used <- which(nzchar(table$names) | colSums(cells != "") > 0)
    names <- ifelse(nzchar(table$names), table$names, paste0("...", seq_along(table$names)))
    list2DF(stats::setNames(lapply(used, function(j) cells[, j]), names[used]))
  })
}

# Of several columns, the one with most of `genes` is the list.
read_gene_list <- function(path, genes, call) {
  reading(path, call, {
    grid <- read_grid(path)
    cells <- grid$cells[!is_comment(grid$cells[, 1]), , drop = FALSE]
    cells[] <- unquote(trim(cells))
    if (nrow(cells) == 1) cells <- t(cells)
    found <- colSums(matrix(cells %in% genes, nrow(cells), ncol(cells)))
    column <- order(-found, colSums(cells != "") == 0)[1]
    if (sum(colSums(cells != "") > 0) > 1) {
      cli::cli_inform(c(i = "Took the genes in column {column} of {.file {path}}."))
    }
    ids <- cells[nzchar(cells[, column]), column]
    above <- cumsum(ids %in% genes) == 0
    is_heading <- is_id_name(ids) | is_regulator_name(ids) | grepl("^(x|V1|0)$|\\s", ids)
    check_decoded(ids[!(above & is_heading)])
  })
}

unquote <- function(text) {
  sub("^([\"'])(.*)\\1$", "\\2", text)
}
