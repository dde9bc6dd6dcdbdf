# From a sample sheet to the design: one row for each use of a column of the expression matrix.

# Column names are compared without case, padding or punctuation.
name_key <- function(names) {
  gsub("[\\s\\p{Z}\\p{P}]", "", tolower(names), perl = TRUE)
}

# Factors give their labels, and numbers their digits without an exponent.
as_text <- function(x) {
  text <- as.character(x)
  if (is.double(x) && !is.object(x)) {
    whole <- which(x == trunc(x))
    text[whole] <- sprintf("%.0f", x[whole])
  }
  trim(enc2utf8(text))
}

is_blank <- function(text) {
  is.na(text) | !nzchar(text)
}

as_sheet <- function(samples, call = caller_env()) {
  if (rlang::is_string(samples)) {
    return(read_sample_sheet(samples, call))
  }
  if (inherits(samples, "DataFrame")) {
    columns <- Filter(function(column) is.null(dim(column)), as.list(samples))
    rows <- rownames(samples) %||% .set_row_names(nrow(samples))
    return(structure(columns, class = "data.frame", row.names = rows))
  }
  if (!is.data.frame(samples)) abort_argument(samples, "a data frame or a path", "samples", call)
  as.data.frame(samples)
}

# Gives the column, or NULL when an `optional` one is absent.
sheet_column <- function(table, name, arg, call, optional = FALSE) {
  found <- which(names(table) == name)
  if (length(found) == 0) found <- which(name_key(names(table)) == name_key(name))
  if (length(found) == 1) {
    return(table[[found]])
  }
  if (length(found) > 1) {
    cli::cli_abort(c(
      "Several columns could be {.val {name}}: {.val {names(table)[found]}}.",
      i = "Give {.arg {arg}} the exact name of one."
    ), call = call)
  }
  if (!optional) {
    cli::cli_abort(c(
      "There is no column {.val {name}}.",
      i = "The columns are {.val {some(names(table), 30)}}. Name the right one in {.arg {arg}}."
    ), call = call)
  }
  NULL
}

# Gives the sheet's `table` and `ids`, for the samples in use.
match_sheet <- function(samples, x, layout, exclude, call) {
  if (is.null(samples) && layout$lagged) {
    cli::cli_abort("{.arg samples} must give each sample's series and time.", call = call)
  }
  table <- as_sheet(samples %||% data.frame(sample = colnames(x)), call)
  if (nrow(table) == 0) cli::cli_abort("{.arg samples} has no rows.", call = call)
  ids <- check_decoded(sample_ids(table, x, layout$sample, call), call)
  if (any(is_blank(ids))) {
    cli::cli_abort("{.arg samples} names no sample in row {which(is_blank(ids))[1]}.", call = call)
  }
  exclude <- setdiff(exclude, "failed")
  check_known_samples(exclude, c(ids, colnames(x)), "exclude", call)
  used <- !ids %in% exclude
  check_known_samples(ids[used], colnames(x), "samples", call, setdiff(colnames(x), ids))
  if (!any(used)) cli::cli_abort("{.arg exclude} leaves no sample.", call = call)
  dropped <- c(
    leave_out("sample", exclude, "named in `exclude`"),
    leave_out("sample", setdiff(colnames(x), c(ids, exclude)), "not in the sample sheet")
  )
  list(table = table[used, , drop = FALSE], ids = ids[used], dropped = dropped)
}

sample_ids <- function(table, x, column, call) {
  if (!is.null(column)) {
    return(as_text(sheet_column(table, column, "sample", call)))
  }
  candidates <- lapply(Filter(is.atomic, table), as_text)
  if (.row_names_info(table) > 0) candidates <- c(list(row.names = rownames(table)), candidates)
  matches <- function(names) vapply(candidates, function(ids) sum(names %in% ids), 0)
  found <- matches(colnames(x))
  if (max(matches(rownames(x)), 0) > max(found, nrow(table) / 2)) {
    cli::cli_abort(c(
      "{.arg x} is transposed: its samples are in rows, and they must be in columns.",
      i = "Use {.code t(x)}, or {.code read_expression(path, genes_in = \"columns\")}."
    ), call = call)
  }
  is_named <- grepl("^(sample(s|id|name)?|rownames)$", name_key(names(candidates)))
  best <- found == max(found, 0)
  if (any(best & is_named)) best <- best & is_named
  if (max(found, 0) == 0 && !any(is_named)) {
    cli::cli_abort(c(
      "No column of {.arg samples} holds the sample names, such as {.val {colnames(x)[1]}}.",
      i = "Its columns are {.val {some(names(table), 30)}}. Name the right one in {.arg sample}."
    ), call = call)
  }
  if (max(found) > 0 && length(unique(candidates[best])) > 1) {
    cli::cli_abort(c(
      "{.val {names(candidates)[best]}} all hold sample names, and they disagree.",
      i = "Name the right column in {.arg sample}."
    ), call = call)
  }
  candidates[best][[1]]
}

check_known_samples <- function(ids, known, arg, call, candidates = known) {
  unknown <- setdiff(ids, known)
  if (length(unknown) == 0) {
    return(invisible())
  }
  # Only a hint: a sample is never matched by a guess.
  first <- unknown[1]
  distance <- utils::adist(name_key(make.names(first)), name_key(make.names(candidates)))
  near <- candidates[which(distance == min(distance, nchar(first) / 3))]
  cli::cli_abort(c(
    "{.arg {arg}} names {counted(unknown, 'sample')} that the data does not have:
     {.val {some(unknown)}}.",
    i = if (length(near) > 0) "Is {.val {first}} meant to be {.val {near[1]}}?",
    i = if (make.names(first) %in% candidates) "{.fn read.csv} alters names; {.fn read_expression}
                                                keeps them.",
    i = if (length(near) == 0) "The data has {.val {some(known)}}.",
    i = if (arg == "samples") "To do without a sample, name it in {.arg exclude}."
  ), call = call)
}

read_design <- function(sheet, layout, call) {
  n <- length(sheet$ids)
  needed <- !sheet$ids %in% layout$shared_start
  labels <- function(name, arg, optional = name == arg) {
    column <- if (!is.null(name)) sheet_column(sheet$table, name, arg, call, optional)
    text <- check_decoded(as_text(column), call)
    if (is.null(column) || (optional && all(is_blank(text) | text == "NA"))) {
      return(NULL)
    }
    check_filled(sheet$ids[is_blank(text) & needed], name, call)
    report_near_labels(text, name)
    replace(text, is.na(text), "")
  }
  condition <- labels(layout$condition, "condition")
  parts <- lapply(layout$series, labels, "series", identical(layout$series, "series"))
  parts <- Filter(Negate(is.null), parts)
  if (length(parts) == 0) parts <- implied_series(sheet$ids, condition, labels, layout)
  time <- rep(NA_real_, n)
  if (layout$lagged) {
    column <- sheet_column(sheet$table, layout$time, "time", call)
    time <- parse_times(column, sheet$ids, layout$time_words, call)
  }
  design <- list2DF(list(
    column = sheet$ids, library = labels(layout$technical, "technical", FALSE) %||% sheet$ids,
    series = join_series(parts), condition = condition %||% rep(NA_character_, n),
    batch = labels(layout$batch, "batch") %||% rep(NA_character_, n),
    time = as.vector(time), held_out = marked_held_out(sheet, layout$hold_out, call)
  ))
  if (layout$replicates == "sum") {
    design$library <- joined_names(design$library, paste(design$series, design$time))
  }
  check_design(design, layout, call)
  if (length(layout$shared_start) > 0) design <- share_start(design, parts, layout, call)
  attr(design, "time_unit") <- attr(time, "unit")
  design
}

# They stay apart, since IME1 and ime1 can be two strains.
report_near_labels <- function(text, column) {
  labels <- unique(text)
  keys <- gsub("\\s|[.]$", "", tolower(labels), perl = TRUE)
  if (anyDuplicated(keys)) {
    cli::cli_inform(c(
      "!" = "In column {.val {column}}, {.val {labels[keys %in% keys[anyDuplicated(keys)]]}} count
             as different. Is one a slip?"
    ))
  }
}

check_filled <- function(unfilled, column, call) {
  if (length(unfilled) > 0) {
    cli::cli_abort("Column {.val {column}} is empty for {.val {some(unfilled)}}.", call = call)
  }
}

implied_series <- function(ids, condition, labels, layout) {
  if (!layout$lagged) {
    return(list(labels(layout$technical, "technical", FALSE) %||% ids))
  }
  replicate <- if (layout$replicates != "average") {
    labels("replicate", "series", TRUE) %||% labels("rep", "series", TRUE)
  }
  parts <- Filter(Negate(is.null), list(condition = condition, replicate = replicate))
  if (length(parts) == 0) {
    cli::cli_inform(c(i = "There is no {.arg series} column: all samples form one series."))
    return(list(rep("all", length(ids))))
  }
  cli::cli_inform(c(i = "There is no {.arg series} column: splitting by {names(parts)}."))
  unname(parts)
}

join_series <- function(parts) {
  joined <- do.call(paste, c(parts, sep = "_"))
  if (length(parts) == 1) {
    return(joined)
  }
  # "a_b" with "c" must not meet "a" with "b_c".
  exact <- do.call(paste, lapply(parts, encodeString, quote = "'"))
  if (length(unique(joined)) == length(unique(exact))) joined else exact
}

marked_held_out <- function(sheet, hold_out, call) {
  if (hold_out %in% hold_out_rules) {
    return(logical(length(sheet$ids)))
  }
  column <- sheet_column(sheet$table, hold_out, "hold_out", call, optional = TRUE)
  if (is.null(column)) {
    cli::cli_abort(c(
      "{.arg hold_out} must be {.or {.val {hold_out_rules}}}, or a column, not {.val {hold_out}}.",
      i = "The columns are {.val {some(names(sheet$table), 30)}}."
    ), call = call)
  }
  text <- as_text(column)
  marks <- as_flag(text)
  if (anyNA(marks)) {
    cli::cli_abort(
      "Column {.val {hold_out}} must be TRUE or FALSE, but it is {.val {text[is.na(marks)][1]}} for
       {.val {sheet$ids[is.na(marks)][1]}}.",
      call = call
    )
  }
  marks
}

as_flag <- function(text) {
  words <- c("true", "t", "yes", "y", "1", "false", "f", "no", "n", "0")
  match(tolower(text), words) <= 5
}

check_design <- function(design, layout, call) {
  if (!anyDuplicated(design$library) && !anyDuplicated(design$column)) {
    return(invisible())
  }
  twice <- duplicated(design[c("column", if (layout$lagged) "series")])
  if (any(twice)) {
    cli::cli_abort(
      "{.arg samples} has duplicate rows for {.val {some(unique(design$column[twice]))}}.",
      call = call
    )
  }
  shared <- design$library %in% design$library[duplicated(design$column)]
  first <- match(design$library, design$library)
  differs <- function(column) design[[column]] != design[[column]][first]
  torn <- which(differs("time") | differs("held_out") | (differs("series") & !shared))
  if (length(torn) > 0) {
    cli::cli_abort(
      "The rows for sample {.val {design$library[torn[1]]}} differ in series, time or hold-out.",
      call = call
    )
  }
}

share_start <- function(design, parts, layout, call) {
  check_known_samples(layout$shared_start, c(design$column, design$library), "shared_start", call)
  is_start <- design$column %in% layout$shared_start | design$library %in% layout$shared_start
  traits <- do.call(cbind, c(parts, list(design$batch)))
  by_time <- intersect(order(design$time), which(!is_start))
  added <- lapply(by_time[!duplicated(design$series[by_time])], function(first) {
    earlier <- which(is_start & design$time < design$time[first])
    if (length(earlier) == 0 || any(design$series[earlier] == design$series[first])) {
      return(NULL)
    }
    agreement <- colSums(t(traits[earlier, , drop = FALSE]) == traits[first, ], na.rm = TRUE)
    rows <- design[earlier[agreement == max(agreement)], ]
    if (length(unique(rows$library)) > 1 && layout$replicates != "average") {
      cli::cli_abort(c(
        "Any of {.val {some(rows$library)}} could start series {.val {design$series[first]}}.",
        i = "Add a replicate column to {.arg series}, or use {.code replicates = \"average\"}."
      ), call = call)
    }
    rows[c("series", "condition")] <- design[first, c("series", "condition")]
    rows
  })
  is_moved <- is_start & !design$series %in% design$series[!is_start] &
    design$column %in% unlist(lapply(added, `[[`, "column"))
  do.call(rbind, c(list(design[!is_moved, ]), added))
}
