#' Read time series with genes in columns
#'
#' Reads the layout of DREAM4, GeneNetWeaver and dynGENIE3: a column of times, a column for each
#' gene, and a row for each sample. A new series starts with each file, after a blank line, and
#' where the time goes back to its start.
#'
#' @param path Text: one or more paths, a folder, or a pattern such as `"series_*.txt"`.
#' @param ... Passed to [time_course()], such as `normalize` and `hold_out`.
#' @param time Text: the column of times. `NULL` takes the one with a name such as `Time` or
#'   `time_points`.
#' @inheritParams read_expression
#' @return An object of class `regsets_data`. Series are named after their file, and samples after
#'   their series and time. Columns called `series`, `condition` or `batch` are used as such.
#' @examples
#' path <- tempfile(fileext = ".tsv")
#' series <- function() c("", paste(0:4 * 50, round(runif(5), 2), round(runif(5), 2), sep = "\t"))
#' writeLines(c("Time\tG1\tG2", series(), series()), path)
#' read_time_course(path)
#' @export
read_time_course <- function(path, ..., time = NULL, decimal = NULL, sheet = NULL,
                             encoding = "UTF-8") {
  call <- rlang::current_env()
  if (!is.null(time)) check_string(time)
  if (!is.null(decimal)) check_choice(decimal, c(".", ","))
  check_file_options(sheet, encoding)
  paths <- expand_paths(path)
  given <- rlang::names2(paths)
  parts <- unname(Map(function(file, stem) {
    reading(file, call, read_series(read_grid(file, sheet, encoding), stem, time, decimal))
  }, paths, ifelse(nzchar(given), given, file_stems(paths))))
  x <- join_tables(lapply(parts, `[[`, "values"), paths, call)
  samples <- data.table::rbindlist(lapply(parts, `[[`, "samples"), fill = TRUE)
  time_course(x, samples, ...)
}

read_series <- function(grid, stem, time, decimal) {
  is_time <- if (is.null(time)) is_time_name else function(x) name_key(x) == name_key(time)
  table <- split_header(grid, is_time, header = TRUE)
  # Such as a row of units.
  is_empty <- apply(table$body$cells, 1, function(row) all(is_missing_text(row)))
  body <- grid_rows(table$body, !is_empty)
  names <- table$names
  column <- which(is_time(names))[1]
  if (is.na(column)) {
    abort_reading("None of {.val {some(names)}} is the column of times. Name it in {.arg time}.")
  }
  short <- which(body$width < max(which(nzchar(names))))[1]
  if (!is.na(short)) abort_ragged(body$line[short], body$width[short], sum(nzchar(names)))
  described <- which(name_key(names) %in% c("series", "condition", "batch"))
  samples <- lapply(stats::setNames(described, name_key(names[described])), function(j) {
    body$cells[, j]
  })
  samples$time <- body$cells[, column]
  samples$series <- samples$series %||% number_series(samples$time, body$line, stem)
  samples$sample <- paste0(samples$series, "_t", samples$time)

  genes <- setdiff(which(nzchar(names)), c(column, described))
  if (length(genes) == 0 || nrow(body$cells) == 0) abort_reading("It holds no expression values.")
  rows <- lapply(seq_along(body$line), function(i) body$cells[i, genes])
  rows <- stats::setNames(rows, samples$sample)
  values <- assemble_matrix(names[genes], rows, list(decimal = decimal), grid$sep)
  list(values = values, samples = samples)
}

number_series <- function(times, lines, stem) {
  after_gap <- diff(lines) > 1
  # A blank line after every row is double spacing.
  if (all(after_gap)) after_gap <- diff(lines) > min(diff(lines), Inf)
  block <- cumsum(c(TRUE, after_gap))
  number <- cumsum(times == times[match(block, block)])
  if (max(number, 1) == 1) {
    return(rep(stem, length(times)))
  }
  paste0(stem, "_", formatC(number, width = nchar(max(number)), flag = "0"))
}
