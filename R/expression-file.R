# One file to one matrix. The layout is found in the first rows, and fread() takes the rest.

read_expression_file <- function(path, options) {
  if (is_workbook(path)) {
    suits <- function(grid) !is_sheet_grid(grid) && is.list(find_layout(grid, options))
    grid <- read_grid(path, options$sheet, suits = suits)
    return(matrix_from_grid(grid, find_layout(grid, options), options))
  }
  path <- plain_file(path, options$encoding)
  start <- read_start(path, options$skip %||% 0)
  grid <- text_grid(start$lines, whole = start$is_whole)
  layout <- find_layout(grid, options)
  if (start$is_whole) {
    return(matrix_from_grid(grid, layout, options))
  }
  x <- matrix_from_file(path, grid, layout, options)
  # The slow way copes with all that fread() balks at, and names the line at fault.
  x %||% matrix_from_grid(text_grid(read_lines(path), grid$sep), layout, options)
}

read_start <- function(path, skip, enough_rows = 60, enough_bytes = 1e5) {
  connection <- withr::local_connection(file(path, "rt"))
  lines <- character(length(readLines(connection, skip, warn = FALSE)))
  repeat {
    more <- read_lines(connection, 10)
    lines <- c(lines, more)
    rows <- lines[nzchar(lines) & !is_comment(lines)]
    is_enough <- length(rows) >= enough_rows ||
      (length(rows) >= 20 && sum(nchar(rows, "bytes")) > enough_bytes)
    if (length(more) < 10 || is_enough) {
      return(list(lines = lines, is_whole = length(more) < 10))
    }
  }
}

# Gives the column `names`, the `header` row as written, the `first_line` and `width` of the body,
# and the chosen columns.
find_layout <- function(grid, options) {
  grid <- grid_rows(grid, grid$line > (options$skip %||% 0))
  grid <- grid_rows(grid, seq_len(min(length(grid$line), 200)))
  starts <- first_cells(grid$cells)
  rows <- if (grepl("^#1[.][23]$", starts[1])) gct_rows(grid) else find_rows(grid, starts, options)
  body <- grid_rows(grid, seq_along(starts) >= rows$body & grid$filled > 1)
  if (length(body$line) == 0) abort_reading("It holds no expression rows.")
  width <- most_common(body$width)
  names <- if (is.na(rows$header)) {
    names_without_header(body, starts[rows$body])
  } else {
    header_names(grid, rows$header, width)
  }
  if (any(nzchar(names[-seq_len(width)]))) {
    abort_reading("The header has {max(which(nzchar(names)))} names, but rows have {width} cells.")
  }
  names <- names[seq_len(width)]
  cells <- body$cells[body$width >= width, seq_len(width), drop = FALSE]
  if (!is.null(rows$annotations)) {
    options$id <- options$id %||% 1
    options$columns <- options$columns %||% seq(rows$annotations + 2, max(which(nzchar(names))))
  }
  chosen <- choose_columns(names, cells, options)
  if (is.na(rows$header)) names <- name_by_position(names, chosen$samples)
  check_chosen(names, chosen, options)
  c(chosen, list(
    names = names, header = if (!is.na(rows$header)) grid$cells[rows$header, seq_len(width)],
    width = width, first_line = grid$line[rows$body], first_row = grid$cells[rows$body, ],
    numbers = cells[, chosen$samples]
  ))
}

# The second line of a GCT file counts the rows and columns, and in version 1.3 their annotations.
gct_rows <- function(grid) {
  counts <- suppressWarnings(as.integer(c(grid$cells[2, ], NA, NA)))
  if (is.na(counts[4])) counts[3:4] <- c(1, 0)
  list(header = 3, body = 4 + counts[4], annotations = counts[3])
}

# The body starts at the first row of numbers. The header is a row of text above it, or that row.
find_rows <- function(grid, starts, options) {
  cells <- grid$cells
  plain <- which(!is_comment(starts) & grid$filled > 1)
  lower <- utils::tail(plain, ceiling(length(plain) / 2))
  numeric <- which(number_share(cells[lower, , drop = FALSE]) > 0.5)
  if (length(numeric) == 0) abort_no_numbers(length(plain))
  if (length(numeric) > 1) numeric <- setdiff(numeric, 1)
  numeric <- utils::head(numeric, 50)
  # A short header stands one column to the left of its values.
  is_short <- grid$width == most_common(grid$width[lower]) - 1
  is_wide <- rowMeans(cells[, numeric, drop = FALSE] != "") > 0.6 | is_short
  is_wide <- is_wide & (grid$filled > 1 | length(numeric) == 1) & starts != "!"
  share <- number_share(t(cells[, numeric, drop = FALSE]))
  first <- which(is_wide & !is_comment(starts) & !is_short & share > 0.5)[1]
  if (is.na(first)) abort_reading("It holds no expression rows.")
  above <- which(seq_along(starts) < first & is_wide & (!is.na(share) | is_short))
  header <- choose_header(grid, above, first, starts, options)
  if (is.na(header)) {
    report_skipped(starts[seq_len(first - 1)])
    return(list(header = NA, body = first))
  }
  # Rows that are mostly gaps may come before the first row of numbers, and they are genes.
  body <- max(header, above[!is_comment(starts[above]) & is_label_row(grid, above, numeric)]) + 1
  report_skipped(starts[setdiff(seq_len(body - 1), header)])
  list(header = header, body = body)
}

is_label_row <- function(grid, rows, numeric) {
  cells <- grid$cells[rows, numeric, drop = FALSE]
  rowSums(matrix(looks_like_number(cells) | startsWith(cells, "#"), length(rows))) == 0
}

abort_no_numbers <- function(rows) {
  abort_reading(if (rows > 1) "It has no column of numbers." else "It holds no expression rows.")
}

choose_header <- function(grid, above, first, starts, options) {
  if (isFALSE(options$header)) {
    return(NA)
  }
  is_named <- function(row) {
    corner <- grid$cells[row, 1]
    is_id_name(corner) | is_sample_name(corner) | matches_any(name_key(corner), "time(points?)?")
  }
  if (!is.null(options$skip)) {
    return(c(above, first)[1])
  }
  # A comment is a header only when it is as wide as the table.
  above <- above[!is_comment(starts[above]) | grid$filled[above] >= grid$filled[first]]
  if (any(!is_comment(starts[above]))) above <- above[!is_comment(starts[above])]
  if (length(above) == 0 || (is_named(first) && !any(is_named(above)))) {
    return(numeric_header(grid, first, options$header %||% if (is_named(first)) TRUE))
  }
  is_unique <- vapply(above, function(row) {
    anyDuplicated(grid$cells[row, ], incomparables = "") == 0
  }, NA)
  is_full <- grid$filled[above] == max(grid$filled[above])
  above[order(!is_unique, !is_named(above), !is_full)[1]]
}

# The first row holds numbers: they are the names of samples, such as times, or the first gene.
numeric_header <- function(grid, first, header) {
  row <- grid$cells[first, seq_len(grid$width[first])]
  if (is.null(header)) {
    header <- if (sum(looks_like_number(row[-1])) <= 1 || is_summary_row(row[1])) {
      FALSE
    } else if (!nzchar(row[1])) {
      TRUE
    } else {
      abort_reading(
        "Line {grid$line[first]} could be the header, or the values of gene {.val {row[1]}}.",
        i = "Say whether there is a header: {.code header = TRUE} or {.code header = FALSE}."
      )
    }
  }
  if (header) first else NA
}

names_without_header <- function(body, first_id) {
  names <- character(ncol(body$cells))
  if (first_id == "N_unmapped" && length(names) == 4) c("gene", strand_names) else names
}

name_by_position <- function(names, samples) {
  if (any(nzchar(names))) {
    return(names)
  }
  replace(names, samples, if (length(samples) == 1) "count" else paste0("V", samples))
}

check_chosen <- function(names, chosen, options) {
  if (length(chosen$samples) == 0) abort_reading("It has no column of sample values.")
  if (length(chosen$id) == 0 && options$genes_in == "rows") {
    abort_reading(
      "No column looks like gene ids.",
      i = "Name it in {.arg id}. If the header holds the genes, use {.code genes_in = \"columns\"}."
    )
  }
  unnamed <- chosen$samples[!nzchar(names[chosen$samples])]
  if (length(unnamed) > 0) {
    abort_reading(
      "Column {unnamed[1]} has values but no name.",
      i = "Name it in the file, or list the samples in {.arg columns}."
    )
  }
  report_columns(names, chosen)
}

matrix_from_grid <- function(grid, layout, options) {
  body <- grid_rows(grid, grid$line >= layout$first_line)
  starts <- first_cells(body$cells)
  inside <- body$cells[, seq_len(layout$width), drop = FALSE]
  remarks <- is_remark(starts, body$filled == 1) | grepl("^#( |$)", starts)
  if (!is.null(layout$header)) remarks <- remarks | colSums(t(inside) != layout$header) == 0
  report_skipped(starts[remarks])
  needed <- max(layout$id, layout$samples)
  is_ragged <- body$width < needed | rowSums(inside != "") < body$filled
  ragged <- which(is_ragged & !remarks)[1]
  if (!is.na(ragged)) abort_ragged(body$line[ragged], body$width[ragged], layout$width)
  columns <- lapply(seq_len(layout$width), function(j) inside[!remarks, j])
  matrix_from_columns(columns, layout, options, grid$sep)
}

# Gives NULL unless the whole body is regular.
matrix_from_file <- function(path, grid, layout, options) {
  options$decimal <- options$decimal %||% guess_decimal(layout$numbers, grid$sep)
  columns <- fread_body(path, grid, layout, options$decimal)
  if (is.null(columns)) {
    return(NULL)
  }
  first <- decode(as.character(columns[[1]]))
  last <- columns[[max(layout$id, layout$samples)]]
  gaps <- which(if (is.character(last)) is_blank(last) else is.na(last))
  if (length(gaps) > 0) {
    filled <- Reduce(`+`, lapply(columns[-1], function(x) !is_blank(as.character(x[gaps]))))
    remarks <- gaps[is_remark(first[gaps], filled == 0) | (filled == 0 & is_blank(first[gaps]))]
    if (length(remarks) < length(gaps) && has_short_row(path, grid, layout)) {
      return(NULL)
    }
    report_skipped(first[remarks])
    if (length(remarks) > 0) columns <- lapply(columns, `[`, -remarks)
  }
  if (any(first %in% setdiff(layout$header[1], "") | grepl("^#( |$)", first))) {
    return(NULL)
  }
  for (id in layout$id) {
    text <- decode(replace(columns[[id]], is.na(columns[[id]]), "NA"))
    columns[[id]] <- gsub("\"\"", "\"", text, fixed = TRUE)
  }
  matrix_from_columns(columns, layout, options, grid$sep)
}

fread_body <- function(path, grid, layout, decimal) {
  read <- function(...) {
    has_warned <- FALSE
    # Leaving fread() by a condition would leave its state dirty for the next call.
    table <- withCallingHandlers(
      tryCatch(error = function(error) NULL, data.table::fread(
        file = path, sep = if (nzchar(grid$sep)) grid$sep else " ", skip = layout$first_line - 1,
        dec = if (identical(decimal, ",") && grid$sep != ",") "," else ".", header = FALSE,
        fill = TRUE, blank.lines.skip = TRUE, na.strings = "NA", integer64 = "double",
        logical01 = FALSE, data.table = FALSE, showProgress = FALSE, ...
      )),
      warning = function(warning) {
        has_warned <<- TRUE
        invokeRestart("muffleWarning")
      }
    )
    if (!has_warned && length(table) > 0) as.list(table)
  }
  labels <- setdiff(seq_len(layout$width), layout$samples)
  columns <- read(colClasses = if (length(labels) > 0) list(character = labels))
  if (!is_aligned(columns, layout)) {
    return(NULL)
  }
  odd <- layout$samples[needs_text(columns[layout$samples], path)]
  if (identical(decimal, ",") && grid$sep == ",") odd <- layout$samples
  if (length(odd) > 0) columns[odd] <- lapply(read(colClasses = "character")[odd], decode)
  columns
}

# Columns that are not plain numbers are read again as text. So are those with gaps in a file that
# has a spreadsheet's error codes, since fread() takes them for missing values.
needs_text <- function(columns, path) {
  is_odd <- vapply(columns, function(x) is.object(x) || !is.numeric(x), NA)
  has_gaps <- !is_odd & vapply(columns, anyNA, NA)
  if (any(has_gaps)) {
    bytes <- readBin(path, "raw", min(file.size(path), .Machine$integer.max))
    codes <- c("#DIV", "#VALUE", "#REF", "#NAME", "#NU", ".#")
    has_gaps <- has_gaps & any(lengths(lapply(codes, grepRaw, bytes, fixed = TRUE)) > 0)
  }
  is_odd | has_gaps
}

is_aligned <- function(columns, layout) {
  length(columns) == layout$width &&
    all(vapply(layout$id, function(id) columns[[id]][1] %in% c(layout$first_row[id], NA), NA))
}

has_short_row <- function(path, grid, layout) {
  lines <- read_lines(path)
  lines <- lines[seq_along(lines) >= layout$first_line & nzchar(lines) & !is_comment(lines)]
  any(count_cells(lines, grid$sep) < max(layout$id, layout$samples), na.rm = TRUE)
}

matrix_from_columns <- function(columns, layout, options, sep) {
  ids <- if (length(layout$id) > 0) trim(columns[[layout$id]]) else seq_along(columns[[1]])
  values <- stats::setNames(columns[layout$samples], layout$names[layout$samples])
  x <- assemble_matrix(as.character(ids), values, options, sep)
  if (options$genes_in == "rows" && is_sample_name(layout$names[layout$id])) {
    cli::cli_inform(c("!" = "If its rows are samples, use {.code genes_in = \"columns\"}."))
  }
  x
}
