# Times as people write them. Any time with a unit becomes minutes.

minutes_per_unit <- local({
  spellings <- list(
    c("s", "sec", "secs", "second", "seconds"),
    c("m", "mn", "min", "mins", "minute", "minutes", "'", "mpi"),
    c("h", "hr", "hrs", "hour", "hours", "hpi", "hpf", "hpt", "zt", "ct"),
    c("d", "day", "days", "dpi", "dpf", "dpt", "dpc", "dag", "dap", "div"),
    c("w", "wk", "wks", "week", "weeks", "wpi"),
    c("mo", "month", "months"),
    c("y", "yr", "yrs", "year", "years")
  )
  minutes <- c(1 / 60, 1, 60, 1440, 10080, 43830, 525960)
  stats::setNames(rep(minutes, lengths(spellings)), unlist(spellings))
})

check_time_words <- function(words, call) {
  if (!is.atomic(words) || !rlang::is_named(words) || anyNA(words)) {
    abort_argument(words, "named times, such as c(pre = 0)", "time_words", call)
  }
}

parse_times <- function(x, ids, words = NULL, call = caller_env()) {
  if (!is.null(words)) check_time_words(words, call)
  if (inherits(x, c("Date", "POSIXt"))) x <- x - min(x, na.rm = TRUE)
  has_unit <- inherits(x, "difftime")
  if (has_unit) x <- round(as.numeric(x, units = "mins"), 9)
  check_filled(ids[is.na(x)], "time", call)
  if (is.numeric(x) && all(is.finite(x))) {
    return(structure(as.numeric(x), unit = if (has_unit) "min"))
  }
  text <- as_text(x)
  check_filled(ids[is_blank(text)], "time", call)
  word <- match(tolower(text), tolower(trim(as.character(names(words)))))
  text[!is.na(word)] <- as_text(words)[word[!is.na(word)]]
  if (all(grepl("^\\d{4}-\\d\\d-\\d\\d([ T]\\d\\d:\\d\\d(:\\d\\d)?Z?)?$", text))) {
    stamps <- paste0(chartr("T", " ", sub("Z$", "", text)), ifelse(nchar(text) == 10, " 00:00", ""))
    stamps <- as.POSIXct(paste0(stamps, ":00"), tz = "UTC", format = "%F %T")
    if (!anyNA(stamps)) {
      return(parse_times(stamps, ids, call = call))
    }
  }
  labels <- unique(text)
  parsed <- vapply(labels, parse_time, c(0, 0), USE.NAMES = FALSE)[, match(text, labels)]
  check_times(matrix(parsed, 2), text, ids, call)
}

# Gives the number, and 1 if it is in minutes or 0 if it had no unit.
parse_time <- function(label) {
  # 1,440 could be either a thousand or one.
  if (grepl("(^|[^0-9])[1-9][0-9]{0,2},[0-9]{3}($|[^0-9])", label)) {
    return(c(NA, 0))
  }
  label <- chartr(",\u2212", ".-", tolower(label))
  label <- sub("^(time ?point|time|tp|t)[ _=.]*(?=[-+0-9])", "", label, perl = TRUE)
  if (grepl("^[-+]?(\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d+)?$", label)) {
    return(c(as.numeric(label), 0))
  }
  # "day 3" becomes "3 day", and "1:30" becomes "1h30m".
  label <- sub("^([a-z]+)[ _.]*(-?[0-9.]+)$", "\\2\\1", label)
  label <- sub("^(-?\\d+):(\\d\\d):(\\d\\d)$", "\\1h\\2m\\3s", label)
  label <- sub("^(-?\\d+)[:h](\\d\\d)$", "\\1h\\2m", label)
  term <- "(\\d+\\.?\\d*|\\.\\d+)[ _-]*([a-z']+)[. _]*"
  if (!grepl(paste0("^[-+]?(", term, ")+$"), label)) {
    return(c(NA, 0))
  }
  terms <- regmatches(label, gregexpr(term, label))[[1]]
  minutes <- as.numeric(sub(term, "\\1", terms)) * minutes_per_unit[sub(term, "\\2", terms)]
  c(round(sum(minutes), 9) * if (startsWith(label, "-")) -1 else 1, 1)
}

check_times <- function(parsed, text, ids, call) {
  time <- parsed[1, ]
  has_unit <- parsed[2, ] == 1
  if (!all(is.finite(time))) {
    ids <- ids[!is.finite(time)]
    text <- text[!is.finite(time)]
    cli::cli_abort(c(
      "The time of sample {.val {ids[1]}} is {.val {text[1]}}, which is not a clear time.",
      i = "Say what it stands for, as in {.code time_words = c({quoted(text[1])} = 0)}."
    ), call = call)
  }
  bare <- which(!has_unit & time != 0)
  if (any(has_unit) && length(bare) > 0) {
    cli::cli_abort(c(
      "The time of sample {.val {ids[bare[1]]}} is {.val {text[bare[1]]}}, with no unit, while
       others such as {.val {text[has_unit][1]}} have one.",
      i = "Give it a unit, in the sheet or in {.arg time_words}."
    ), call = call)
  }
  structure(time, unit = if (any(has_unit)) "min")
}
