#' Read a network
#'
#' Reads edge lists, with or without a header; DREAM's lists, in which rows marked 0 are not edges;
#' tables with one row for each target or regulator and a list in the other column; matrices; and
#' SIF and GMT files, known by their extension. Tables may be text or Excel workbooks.
#'
#' @param path Text: the path of the file.
#' @param regulator,target,sign The name or number of each column. `NULL` finds it by the usual
#'   names, such as `TF`, `source`, `from`, `gene`, `to`, `mor` and `mode`.
#' @param regulators_in For a matrix, `"rows"` or `"columns"`: where it has its regulators.
#' @inheritParams read_expression
#' @return A tibble of class `regsets_edges` with one row for each edge: `regulator` and `target`,
#'   then `sign` (1, -1, or `NA` when unknown or contradictory) and `weight` if the file has them.
#' @examples
#' path <- tempfile(fileext = ".csv")
#' writeLines(c("TF,gene,mode", "Sox2,Tbx5,activation", "Sox2,007,repression"), path)
#' read_network(path)
#' @export
read_network <- function(path, regulator = NULL, target = NULL, sign = NULL, regulators_in = NULL,
                         header = NULL, sheet = NULL, encoding = "UTF-8") {
  check_string(path)
  check_column_choice(regulator, one = TRUE)
  check_column_choice(target, one = TRUE)
  check_column_choice(sign, one = TRUE)
  if (!is.null(regulators_in)) check_choice(regulators_in, c("rows", "columns"))
  if (!is.null(header)) check_flag(header)
  check_file_options(sheet, encoding)
  wanted <- list(regulator = regulator, target = target, sign = sign)
  format <- tolower(sub(".*[.]", "", sub("[.](gz|bz2|xz)$", "", path)))
  reading(path, rlang::current_env(), tidy_edges(
    if (format %in% c("sif", "gmt")) {
      edges_from_rows(read_lines(plain_file(path, encoding)), format)
    } else {
      edges_from_table(read_grid(path, sheet, encoding), wanted, regulators_in, header)
    }
  ))
}

# Both formats have a regulator, one word about it, and then its targets.
edges_from_rows <- function(lines, format) {
  grid <- text_grid(lines, sep = if (any(grepl("\t", lines, fixed = TRUE))) "\t" else "")
  cells <- grid$cells[!is_comment(grid$cells[, 1]), , drop = FALSE]
  targets <- t(cells[, -(1:2), drop = FALSE])
  is_edge <- targets != ""
  row <- col(targets)[is_edge]
  list(
    regulator = cells[row, 1], target = targets[is_edge],
    sign = if (format == "sif" && length(row) > 0) read_signs(cells[row, 2])
  )
}

edges_from_table <- function(grid, wanted, regulators_in, header) {
  is_name <- function(cells) {
    is_regulator_name(cells) | is_target_name(cells) | name_key(cells) %in% name_key(unlist(
      Filter(is.character, wanted)
    ))
  }
  if (!is.null(regulators_in) || (is.null(unlist(wanted)) && is_matrix_grid(grid))) {
    return(edges_from_matrix(split_header(grid, is_name, header = TRUE), regulators_in, grid$sep))
  }
  table <- split_header(grid, is_name, header)
  if (is.null(header) && is.null(table$names) && starts_with_header(table$body$cells)) {
    table <- suppressMessages(split_header(grid, is_name, header = TRUE))
  }
  edges_from_list(table, wanted, say_no_header = is.null(header))
}

# A header with none of the usual names shows as words above a column of numbers.
starts_with_header <- function(cells) {
  if (nrow(cells) < 2) {
    return(FALSE)
  }
  below <- number_share(utils::head(cells[-1, , drop = FALSE], 100))
  is_word <- !looks_like_number(cells[1, ]) & !is_missing_text(cells[1, ])
  is_new <- !any(cells[1, nzchar(cells[1, ])] %in% cells[-1, ])
  is_labelled <- any(below == 1 & is_word & !startsWith(cells[1, ], "#"), na.rm = TRUE)
  (is_labelled && is_new) || is_numbered_header(cells)
}

is_matrix_grid <- function(grid) {
  rows <- utils::head(which(grid$filled > 1 & !is_comment(grid$cells[, 1])), 40)
  cells <- grid$cells[utils::tail(rows, ceiling((length(rows) - 1) / 2)), -1, drop = FALSE]
  cells <- cells[, colSums(grid$cells[rows, -1, drop = FALSE] != "") > 0, drop = FALSE]
  is_value <- looks_like_number(cells) | toupper(cells) %in% c("", "TRUE", "FALSE")
  if (ncol(cells) < 2 || !all(is_value)) {
    return(FALSE)
  }
  # In a list with numeric ids, the second column is full of numbers above 1.
  !any(grepl("^([2-9]|[0-9]{2,})$", cells[, 1]))
}

edges_from_matrix <- function(table, regulators_in, sep) {
  corner <- table$names[1]
  if (is.null(regulators_in) && is_regulator_name(corner)) regulators_in <- "rows"
  if (is.null(regulators_in) && startsWith(name_key(corner), "target")) regulators_in <- "columns"
  body <- table$body
  columns <- setdiff(which(nzchar(table$names)), 1)
  if (is.null(regulators_in)) {
    abort_reading(
      "It is a matrix of {nrow(body$cells)} rows and {length(columns)} columns, and does not say
       which are the regulators.",
      i = "Give {.code regulators_in = \"columns\"} or {.code regulators_in = \"rows\"}."
    )
  }
  short <- which(body$width < max(columns))[1]
  if (!is.na(short)) abort_ragged(body$line[short], body$width[short], max(columns))
  cells <- body$cells[, columns, drop = FALSE]
  at <- which(cells != "0" & cells != "", arr.ind = TRUE)
  values <- read_strengths(cells[at], body$line[at[, 1]], sep)
  at <- at[which(values != 0), , drop = FALSE]
  ends <- list(body$cells[at[, 1], 1], table$names[columns][at[, 2]])
  if (regulators_in == "columns") ends <- rev(ends)
  c(list(regulator = ends[[1]], target = ends[[2]]), sign_and_weight(values[which(values != 0)]))
}

read_strengths <- function(text, lines, sep) {
  values <- parse_numbers(text, guess_decimal(unique(text), sep) %||% ".")
  values[is.nan(values)] <- ifelse(is.na(as_flag(text)), NaN, as_flag(text))[is.nan(values)]
  # Among zeros and ones, a gap leaves it open whether there is an edge.
  bad <- which(is.nan(values) | (is.na(values) & all(values %in% c(-1, 0, 1, NA))))
  if (length(bad) > 0) abort_reading("{.val {text[bad[1]]}} on line {lines[bad[1]]} is no number.")
  values
}

sign_and_weight <- function(values) {
  list(
    sign = if (any(values < 0, na.rm = TRUE)) sign(values),
    weight = if (any(abs(values) != 1, na.rm = TRUE)) abs(values)
  )
}

# Gives NULL when no cell tells a sign.
read_signs <- function(text) {
  words <- tolower(unique(text))
  up <- grepl("activ|stimul|induc|positive|promot|^up|^[+]$|^->$", words)
  down <- grepl("repress|inhib|suppress|negative|^down|^-$|^-[|]$", words)
  is_negated <- grepl("anti|(de|in)-?activ|de-?repress", words)
  signs <- (up - down) * !is_negated
  numbers <- parse_numbers(chartr(",", ".", words), ".")
  signs[!is.na(numbers)] <- sign(numbers[!is.na(numbers)])
  if (any(signs != 0)) replace(signs, signs == 0, NA)[match(text, unique(text))]
}

has_both_ends <- function(regulators, targets) {
  is_whole <- nzchar(regulators) & nzchar(targets)
  if (!all(is_whole)) {
    cli::cli_inform(c("!" = "Left out {sum(!is_whole)} row{?s} with no regulator or no target."))
  }
  is_whole
}

tidy_edges <- function(edges) {
  edges <- list2DF(Filter(Negate(is.null), edges))
  edges$regulator <- check_decoded(trim(edges$regulator))
  edges$target <- check_decoded(trim(edges$target))
  edges <- edges[has_both_ends(edges$regulator, edges$target), , drop = FALSE]
  if (nrow(edges) == 0) abort_reading("It holds no edges.")
  key <- match(edges$regulator, edges$regulator) * (nrow(edges) + 1) +
    match(edges$target, edges$target)
  if (anyDuplicated(key)) {
    cli::cli_inform(c(i = "Counted {sum(duplicated(key))} repeated edge{?s} once."))
    if (!is.null(edges$sign)) {
      edges$sign <- (key %in% key[edges$sign %in% 1]) - (key %in% key[edges$sign %in% -1])
      edges$sign <- as.numeric(replace(edges$sign, edges$sign == 0, NA))
    }
    edges <- edges[!duplicated(key), , drop = FALSE]
  }
  warn_about_dates(unique(c(edges$regulator, edges$target)))
  tibble::new_tibble(as.list(edges), nrow = nrow(edges), class = "regsets_edges")
}
