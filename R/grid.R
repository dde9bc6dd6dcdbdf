# Any table file as a grid of text: `cells`, and each row's `line` and `width` in the file.
# The readers find their header and columns in it.

# Runs a reader's `code`, and puts the file's name on any error.
reading <- function(path, call, code) {
  if (!utils::file_test("-f", path)) {
    cli::cli_abort("There is no file {.file {path}}.", call = call)
  }
  withCallingHandlers(code, error = function(error) {
    cli::cli_abort("Cannot read {.file {path}}.", parent = error, call = call)
  })
}

# For errors inside reading(), which names the file and the user's call.
abort_reading <- function(..., frame = parent.frame()) {
  cli::cli_abort(c(...), call = NULL, .envir = frame)
}

check_file_options <- function(sheet, encoding, call = caller_env()) {
  if (is.numeric(sheet)) check_count(sheet, call = call)
  if (!is.numeric(sheet) && !is.null(sheet)) check_string(sheet, call = call)
  check_string(encoding, call = call)
}

is_workbook <- function(path) {
  !is.na(readxl::format_from_signature(path))
}

read_grid <- function(path, sheet = NULL, encoding = "UTF-8", suits = function(grid) TRUE) {
  if (is_workbook(path)) {
    return(sheet_grid(path, sheet %||% choose_sheet(path, suits)))
  }
  text_grid(read_lines(plain_file(path, encoding)))
}

# The first sheet that has a table for which `suits()` is true, so that notes are passed over.
choose_sheet <- function(path, suits) {
  sheets <- readxl::excel_sheets(path)
  if (length(sheets) == 1) {
    return(1)
  }
  has_table <- function(name) {
    grid <- sheet_grid(path, name, last_row = 100)
    sum(grid$filled > 1) > 1 && suits(grid)
  }
  is_usable <- function(name) suppressMessages(tryCatch(has_table(name), error = function(e) FALSE))
  sheet <- Find(is_usable, sheets) %||% sheets[1]
  cli::cli_inform(c(i = "Read {.val {sheet}} of the sheets {.val {sheets}}: see {.arg sheet}."))
  sheet
}

sheet_grid <- function(path, sheet, last_row = NA) {
  cells <- unname(as.matrix(readxl::read_excel(
    path, sheet, readxl::cell_rows(c(1, last_row)),
    col_names = FALSE, col_types = "text", .name_repair = "minimal", progress = FALSE
  )))
  cells[is.na(cells)] <- ""
  new_grid(cells, seq_len(nrow(cells)), rep(ncol(cells), nrow(cells)), sep = NA)
}

# Gives the path of the text, unpacked and in UTF-8. A copy lasts until `frame` returns.
plain_file <- function(path, encoding, frame = parent.frame()) {
  probe <- file(path, "rt")
  is_packed <- summary(probe)$class != "file"
  close(probe)
  if (is_packed) {
    path <- unpack_file(path, withr::local_tempfile(.local_envir = frame))
  }
  if (toupper(encoding) != "UTF-8") {
    bytes <- list(readBin(path, "raw", file.size(path)))
    path <- withr::local_tempfile(.local_envir = frame)
    writeBin(iconv(bytes, encoding, "UTF-8", sub = undecoded, toRaw = TRUE)[[1]], path)
  }
  if (any(readBin(path, "raw", 1000) == 0)) {
    abort_reading(
      "It is neither a workbook nor {encoding} text.",
      i = "For a spreadsheet's \"Unicode text\", give the reader {.code encoding = \"UTF-16\"}."
    )
  }
  path
}

unpack_file <- function(path, copy) {
  from <- withr::local_connection(gzfile(path, "rb"))
  to <- withr::local_connection(file(copy, "wb"))
  repeat {
    bytes <- tryCatch(readBin(from, "raw", 2^22), warning = function(warning) NULL)
    if (length(bytes) == 0) break
    writeBin(bytes, to)
  }
  flush(to)
  if (is.null(bytes) || is_cut_gzip(path, file.size(copy))) {
    abort_reading("It is damaged or incomplete. Was its download cut short?")
  }
  copy
}

# gzfile() ends quietly where a file was cut. A whole one ends with the size of its last member.
is_cut_gzip <- function(path, unpacked_size) {
  connection <- withr::local_connection(file(path, "rb"))
  if (!identical(readBin(connection, "raw", 2), as.raw(c(0x1f, 0x8b)))) {
    return(FALSE)
  }
  seek(connection, max(0, file.size(path) - 4))
  sum(as.numeric(readBin(connection, "raw", 4)) * 256^(0:3)) > unpacked_size
}

# Marks bytes that are not text. They do harm only in cells that are used.
undecoded <- "\001"

decode <- function(bytes) {
  iconv(bytes, "UTF-8", "UTF-8", sub = undecoded)
}

check_decoded <- function(text, call = NULL) {
  broken <- grep(undecoded, text, fixed = TRUE, value = TRUE)
  if (length(broken) > 0) {
    cli::cli_abort(c(
      "{.val {gsub(undecoded, '?', broken[1])}} has characters in another encoding.",
      i = "Save the file as UTF-8, or give its reader {.arg encoding}, such as {.val CP1252}."
    ), call = call)
  }
  text
}

read_lines <- function(source, n = -1) {
  sub("^\ufeff", "", decode(readLines(source, n, warn = FALSE)))
}

is_comment <- function(text) {
  grepl("^\"?[#!]", text)
}

# A quote inside a cell, as in 5" end, is plain text unless the file quotes cells.
quote_for <- function(lines, sep) {
  opening <- paste0("(^|[", if (nzchar(sep)) sep else "\\s", "]) *\"")
  if (any(grepl(opening, lines, perl = TRUE))) "\"" else ""
}

# A row that spans lines has its count on the last of them, and NA on the others.
count_cells <- function(lines, sep, quote = quote_for(lines, sep)) {
  connection <- withr::local_connection(textConnection(lines, encoding = "UTF-8"))
  utils::count.fields(connection, sep, quote, blank.lines.skip = FALSE, comment.char = "")
}

# The separator is the one that most lines have, and have equally often. "" is any white space.
guess_separator <- function(lines) {
  lines <- utils::head(lines[!is_comment(lines)], 100)
  if (length(lines) == 0 || mean(grepl("\t[^\t,;]*[^\t,; ]|^\t+$", lines)) >= 0.5) {
    return("\t")
  }
  candidates <- c(";", ",", "|", "\t", "")
  counts <- lapply(candidates, count_cells, lines = lines)
  counts <- lapply(counts, function(n) n[!is.na(n)])
  present <- vapply(counts, function(n) sum(n > 1) / max(1, length(n)), 0)
  even <- vapply(counts, function(n) max(tabulate(n[n > 1])) / max(1, length(n)), 0)
  score <- (present + even) * (present >= 0.5) * (nzchar(candidates) | max(present[1:4]) < 1)
  if (max(score) == 0) "\t" else candidates[which.max(score)]
}

# With `whole = FALSE` the lines are the start of a file, and may end inside a quoted cell.
text_grid <- function(lines, sep = NULL, whole = TRUE) {
  line <- grep("\\S", lines, perl = TRUE)
  lines <- lines[line]
  if (length(lines) == 0) abort_reading("The file is empty.")
  sep <- sep %||% guess_separator(lines)
  remarks <- is_comment(lines)
  quote <- quote_for(lines[!remarks], sep)
  lines[remarks & startsWith(lines, "!")] <- "!"
  is_stray <- remarks & nchar(gsub("[^\"]", "", replace(lines, !remarks, ""))) %% 2 == 1
  lines[is_stray] <- gsub("\"", "", lines[is_stray], fixed = TRUE)
  width <- count_cells(lines, sep, quote)[seq_along(lines)]
  ends <- which(!is.na(width))
  if (is.na(width[length(lines)]) && whole) {
    abort_reading("A quote that opens on line {line[max(0, ends) + 1]} is never closed.")
  }
  values <- scan(
    text = lines[seq_len(max(0, ends))], what = "", sep = sep, quote = quote, strip.white = TRUE,
    na.strings = character(), blank.lines.skip = FALSE, quiet = TRUE
  )
  width <- width[ends]
  cells <- matrix("", length(width), max(0, width))
  cells[cbind(rep(seq_along(width), width), sequence(width))] <- values
  new_grid(cells, line[c(0, ends)[seq_along(ends)] + 1], width, sep)
}

new_grid <- function(cells, line, width, sep) {
  filled <- rowSums(cells != "")
  if (!any(filled > 0)) abort_reading("The file is empty.")
  grid <- list(cells = cells, line = line, width = width, filled = filled, sep = sep)
  grid_rows(grid, filled > 0)
}

grid_rows <- function(grid, rows) {
  grid$cells <- grid$cells[rows, , drop = FALSE]
  for (field in c("line", "width", "filled")) grid[[field]] <- grid[[field]][rows]
  grid
}

first_cells <- function(cells) {
  cells[cbind(seq_len(nrow(cells)), max.col(cells != "", "first"))]
}

most_common <- function(counts) {
  times <- tabulate(counts)
  max(which(times == max(times)))
}

# A row with one cell is a remark when that cell reads like one, and otherwise a row with gaps.
is_remark <- function(first_cell, is_alone) {
  is_alone & (is_comment(first_cell) | grepl("\\s|^\\W+$", first_cell, perl = TRUE))
}

report_skipped <- function(text) {
  text <- text[nzchar(text) & !is_comment(text)]
  if (length(text) > 0) {
    cli::cli_inform(c(i = "Skipped as no part of the table: {.val {some(strtrim(text, 40))}}."))
  }
}

abort_ragged <- function(line, width, expected) {
  abort_reading(
    "The row on line {line} has {width} cell{?s}, where the others have {expected}.",
    i = "Is the file cut short, or is there a separator inside a cell that is not quoted?"
  )
}

# For tables of text. Gives `names` (NULL without a header), and the grid of the rows below.
# `is_name` tells which cells are usual column names. `header = NULL` expects one of those.
split_header <- function(grid, is_name, header = NULL) {
  starts <- first_cells(grid$cells)
  plain <- !is_comment(starts)
  usual <- most_common(grid$filled[plain | !any(plain)])
  top <- utils::head(which(grid$filled >= min(2, usual) | grid$width > 1), 30)
  top <- top[top <= c(which(plain & grid$filled >= max(usual, 2)), Inf)[1] + 3]
  names_in <- rowSums(matrix(is_name(grid$cells[top, ]), length(top)))
  is_wide <- grid$filled[top] >= usual - 1 & (plain[top] | grid$filled[top] >= usual)
  # One usual name may be a gene, such as TF, so it counts only on the first full row.
  is_first <- top <= c(which(plain & grid$filled >= usual), Inf)[1]
  names_in <- names_in * (is_wide & (names_in > 1 | is_first))
  named <- top[names_in > 0 & names_in == max(0, names_in)]
  first <- c(named, which(plain & grid$filled >= max(usual - 1, min(2, usual))), 1)[1]
  report_skipped(starts[seq_len(first - 1)])
  header <- header %||% (length(named) > 0)

  is_body <- seq_along(starts) >= first + header
  remarks <- is_body & (is_remark(starts, grid$filled == 1 & usual > 1) | startsWith(starts, "# "))
  report_skipped(starts[remarks])
  body <- grid_rows(grid, is_body & !remarks)
  if (!header) {
    return(list(names = NULL, body = body))
  }
  names <- header_names(grid, first, most_common(c(body$width, 1)))
  beyond <- body$cells[, -seq_len(max(grid$width[first], which(nzchar(names)))), drop = FALSE]
  long <- which(rowSums(beyond != "") > 0)[1]
  if (!is.na(long)) abort_ragged(body$line[long], body$width[long], grid$width[first])
  is_repeat <- colSums(t(body$cells) != grid$cells[first, ]) == 0
  list(names = names, body = grid_rows(body, !is_repeat))
}

# R's write.table() leaves out the name of the first column.
header_names <- function(grid, row, body_width) {
  names <- sub("^#+ *", "", trim(grid$cells[row, ]))
  has_last <- any(nzchar(grid$cells[-seq_len(row), body_width]))
  is_short <- grid$width[row] == body_width - 1 && has_last && nzchar(names[1])
  if (is_short) c("", names[-length(names)]) else names
}
