# Numbers as spreadsheets in any country write them.

is_missing_text <- function(text) {
  grepl("^(|na|n/a|#n/a|nan|null|none|-|[.])$", text, ignore.case = TRUE, perl = TRUE)
}

looks_like_number <- function(text) {
  digits <- "([0-9]+([.,'\u2019\\h][0-9]{3})*([.,][0-9]*)?|[.,][0-9]+)"
  number <- paste0("^[-+\u2212]?(", digits, "(e[-+]?[0-9]+)?|inf)$")
  grepl(number, text, ignore.case = TRUE, perl = TRUE)
}

# Gives "." or ",", or NULL when no number has either. 1,234 alone could be read both ways.
guess_decimal <- function(text, sep) {
  text <- sub("^[-+\u2212]", "", text[looks_like_number(text)])
  marked <- grep("[.,]", text, value = TRUE)
  if (length(marked) == 0) {
    return(NULL)
  }
  unclear <- grepl("^[1-9][0-9]{0,2}[.,][0-9]{3}$", marked)
  last_mark <- sub(".*([.,]).*", "\\1", marked)
  if (!all(unclear)) {
    is_grouped <- grepl("^[0-9]+([.,])[0-9]{3}(\\1[0-9]{3})+$", marked, perl = TRUE)
    votes <- ifelse(is_grouped, chartr(".,", ",.", last_mark), last_mark)[!unclear]
    return(if (mean(votes == ",") > 0.5) "," else ".")
  }
  settle_mark(marked, last_mark[1], text, sep)
}

# Every marked number has the form 1,234. A thousands mark would be in every large number and in no
# small one, and a writer of decimals that gives 26 for 26,000 would not give 3,650 for 3,65.
settle_mark <- function(marked, mark, text, sep) {
  could_be_thousands <- !any(grepl("^[0-9]{4,}$", text)) && any(grepl("^[1-9][0-9]*$", text))
  keeps_zeros <- any(endsWith(marked, "0"))
  is_decimal <- if (mark == ",") {
    !could_be_thousands && !identical(sep, ",")
  } else {
    !could_be_thousands || !any(identical(sep, ";"), keeps_zeros, length(marked) >= 50)
  }
  if (is_decimal) {
    return(mark)
  }
  if (all(mark == ",", could_be_thousands, keeps_zeros)) {
    cli::cli_inform(c(i = "Read {.val {marked[1]}} as a whole number: see {.arg decimal}."))
    return(".")
  }
  abort_reading(
    "{.val {marked[1]}} could be a decimal, or a whole number with its thousands set off.",
    i = "Name the decimal mark: {.code decimal = \".\"} or {.code decimal = \",\"}."
  )
}

# Gives NA for a missing value, and NaN for text that is no number.
parse_numbers <- function(text, decimal) {
  numbers <- rep(NA_real_, length(text))
  if (decimal == ".") numbers <- suppressWarnings(as.numeric(text))
  # as.numeric() also takes hexadecimal, and 1e for 1.
  rest <- which(is.na(numbers) | grepl("[xX]|[eE]$", text, perl = TRUE))
  text <- sub("\u2212", "-", trim(text[rest]), fixed = TRUE)
  group <- paste0("[", chartr(".,", ",.", decimal), "'\u2019\\h]")
  grouped <- grepl(paste0("^[-+]?[0-9]{1,3}(", group, "[0-9]{3})+([", decimal, "][0-9]*)?$"), text,
    perl = TRUE
  )
  plain <- replace(text, grouped, gsub(group, "", text[grouped], perl = TRUE))
  if (decimal == ",") plain <- chartr(",.", ".,", plain)
  parsed <- suppressWarnings(as.numeric(plain))
  parsed[is.na(parsed) | !looks_like_number(plain)] <- NaN
  parsed[is.na(text) | is_missing_text(text)] <- NA
  replace(numbers, rest, parsed)
}
