# Argument checks for exported functions. Each error names the argument and the user's call.

abort_argument <- function(x, wanted, arg, call) {
  found <- if (is.atomic(x) && length(x) == 1) "{.val {x}}" else "{.obj_type_friendly {x}}"
  cli::cli_abort(paste0("{.arg {arg}} must be {wanted}, not ", found, "."), call = call)
}

is_number <- function(x) {
  is.numeric(x) && length(x) == 1 && is.finite(x)
}

describe_range <- function(min, max, open) {
  limits <- c(
    if (is.finite(min)) paste(if (open) "above" else "at least", min),
    if (is.finite(max)) paste(if (open) "below" else "at most", max)
  )
  paste(limits, collapse = " and ")
}

# `open` leaves the limits themselves out.
check_number <- function(x, min = -Inf, max = Inf, open = FALSE,
                         arg = caller_arg(x), call = caller_env()) {
  if (!is_number(x) || x < min || x > max || (open && x %in% c(min, max))) {
    abort_argument(x, trimws(paste("one number", describe_range(min, max, open))), arg, call)
  }
  invisible(as.numeric(x))
}

check_count <- function(x, min = 1, max = .Machine$integer.max,
                        arg = caller_arg(x), call = caller_env()) {
  if (!is_number(x) || x != round(x) || x < min || x > max) {
    abort_argument(x, paste("a whole number from", min, "to", max), arg, call)
  }
  invisible(as.integer(x))
}

check_flag <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!rlang::is_bool(x)) abort_argument(x, "TRUE or FALSE", arg, call)
  invisible(x)
}

check_string <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!rlang::is_string(x) || !nzchar(x)) abort_argument(x, "one piece of text", arg, call)
  invisible(x)
}

# `maker` names the functions that give such an object.
check_class <- function(x, class, maker, arg = caller_arg(x), call = caller_env()) {
  if (!inherits(x, class)) abort_argument(x, paste("the result of", maker), arg, call)
  invisible(x)
}

check_columns <- function(x, columns, arg = caller_arg(x), call = caller_env()) {
  if (!is.data.frame(x)) abort_argument(x, "a data frame", arg, call)
  absent <- setdiff(columns, names(x))
  if (length(absent) > 0) {
    cli::cli_abort(
      c("{.arg {arg}} has no column {.val {absent}}.", i = "Its columns are {.val {names(x)}}."),
      call = call
    )
  }
  invisible(x)
}
