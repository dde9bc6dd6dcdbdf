#' Audit the design of a time course
#'
#' @param object,x The result of [time_course()] or [steady_state()].
#' @param ... Not used.
#' @return A list of class `regsets_data_summary`:
#'   * `overview`: one row with the numbers of `genes`, `samples`, `series`, `conditions`,
#'     `batches`, `pairs` and `held_out` pairs.
#'   * `series`: each one's `condition`, `batch`, `start`, `end`, `pairs` and `held_out` pairs.
#'   * `steps`: the number of `pairs` with each `step`.
#'   * `batches`: each one's `series`, `pairs` and `held_out` pairs.
#'   * `dropped`: the `kind` (sample, pair or gene), `id` and `reason` of all that was left out.
#'   * `outliers`: each outlying `sample` that is still in, and the `reason`.
#'   * `lagged`, `normalization`, `units`, `hold_out` and `time_unit`: the settings.
#' @examples
#' x <- matrix(rnorm(18), 3, dimnames = list(c("a", "b", "c"), paste0("s", 1:6)))
#' samples <- data.frame(sample = colnames(x), series = "one", time = c(0, 5, 10, 20, 40, 80))
#' summary(time_course(x, samples, exclude = "s3"))
#' @export
summary.regsets_data <- function(object, ...) {
  pairs <- object$pairs
  per <- function(group, values, f, type) {
    vapply(split(values, factor(group, sort_ids(unique(group)))), f, type, USE.NAMES = FALSE)
  }
  listed <- function(x) if (anyNA(x)) NA_character_ else toString(unique(x))
  distinct <- function(x) length(unique(x[!is.na(x)]))
  steps <- signif(pairs$step[!is.na(pairs$step)], 10)
  dropped <- function(field) {
    as.character(unlist(lapply(object$dropped, function(d) rep_len(d[[field]], length(d$ids)))))
  }
  structure(list(
    overview = tibble::tibble(
      genes = length(object$genes), samples = nrow(object$samples),
      series = distinct(pairs$series), conditions = distinct(pairs$condition),
      batches = distinct(pairs$batch), pairs = nrow(pairs), held_out = sum(object$pairs$held_out)
    ),
    series = tibble::tibble(
      series = unique(pairs$series),
      condition = per(pairs$series, pairs$condition, listed, ""),
      batch = per(pairs$series, pairs$batch, listed, ""),
      start = per(pairs$series, pairs$time, min, 0),
      end = per(pairs$series, pairs$time + pairs$step, max, 0),
      pairs = per(pairs$series, pairs$to, length, 0L),
      held_out = per(object$pairs$series, object$pairs$held_out, sum, 0L)
    ),
    steps = tibble::tibble(step = sort(unique(steps)), pairs = rle(sort(steps))$lengths),
    batches = tibble::tibble(
      batch = sort_ids(unique(pairs$batch)),
      series = per(pairs$batch, pairs$series, distinct, 0L),
      pairs = per(pairs$batch, pairs$to, length, 0L),
      held_out = per(object$pairs$batch, object$pairs$held_out, sum, 0L)
    ),
    dropped = tibble::tibble(
      kind = dropped("kind"), id = dropped("ids"), reason = dropped("reason")
    ),
    outliers = object$outliers, lagged = object$lagged,
    normalization = object$normalization$method, units = object$normalization$units,
    hold_out = object$hold_out, time_unit = object$time_unit %||% NA_character_
  ), class = "regsets_data_summary")
}

#' @rdname summary.regsets_data
#' @export
print.regsets_data <- function(x, ...) {
  audit <- summary(x)
  cli::cat_line(describe_design(audit))
  if (nrow(audit$dropped) + nrow(audit$outliers) > 0) {
    cli::cat_line("summary() lists what was left out or is outlying.")
  }
  invisible(x)
}

#' @export
print.regsets_data_summary <- function(x, ...) {
  cli::cat_line(describe_design(x))
  if (x$lagged) {
    unit <- if (!is.na(x$time_unit)) paste0(" (", x$time_unit, ")")
    print_section("Series", x$series)
    print_section(paste0("Steps", unit), x$steps)
  }
  print_section("Batches", x$batches)
  print_section("Outlying, and still in", x$outliers)
  cli::cat_line("\nLeft out", if (nrow(x$dropped) == 0) ": nothing")
  for (rows in split(x$dropped, factor(x$dropped$reason, unique(x$dropped$reason)))) {
    shown <- toString(c(utils::head(rows$id, 6), if (nrow(rows) > 6) "..."))
    cli::cat_line(" ", counted(rows$id, rows$kind[1]), " (", rows$reason[1], "): ", shown)
  }
  invisible(x)
}

describe_design <- function(audit) {
  n <- audit$overview
  groups <- c(
    if (audit$lagged || n$series < n$samples) paste(n$series, "series"),
    if (n$conditions > 0) cli::pluralize("{n$conditions} condition{?s}"),
    if (n$batches > 0) cli::pluralize("{n$batches} batch{?es}")
  )
  c(
    paste0(
      if (audit$lagged) "Time course: " else "Steady state: ",
      toString(c(counted(seq_len(n$genes), "gene"), paste(n$samples, "samples"), groups))
    ),
    sprintf(
      "Pairs: %d for training, %d held out (%s)", n$pairs - n$held_out, n$held_out, audit$hold_out
    ),
    paste("Expression:", audit$units)
  )
}

print_section <- function(title, table, most = 20) {
  if (nrow(table) == 0) {
    return(invisible())
  }
  cli::cat_line("\n", title)
  table <- Filter(function(column) !all(is.na(column)), as.data.frame(table))
  print(utils::head(table, most), row.names = FALSE)
  if (nrow(table) > most) cli::cat_line(" ... and ", nrow(table) - most, " more")
}
