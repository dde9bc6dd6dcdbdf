input_path <- function(...) {
  testthat::test_path("inputs", ...)
}

# Read by base R, as a reference for the package's own readers.
clean_counts <- function() {
  table <- utils::read.delim(
    input_path("expression", "clean.tsv"),
    colClasses = c("character", rep("numeric", 10)), na.strings = character()
  )
  matrix(unlist(table[-1]), nrow(table), dimnames = list(table$gene, names(table)[-1]))
}

# The file lasts until the test ends.
text_file <- function(lines, name = "table.txt", eol = "\n", frame = parent.frame()) {
  path <- file.path(withr::local_tempdir(.local_envir = frame), name)
  connection <- if (endsWith(name, ".gz")) gzfile(path, "wb") else file(path, "wb")
  writeLines(enc2utf8(lines), connection, sep = eol, useBytes = TRUE)
  close(connection)
  path
}

quiet_expression <- function(...) suppressMessages(read_expression(...))
quiet_network <- function(...) suppressMessages(read_network(...))
quiet_course <- function(...) suppressMessages(time_course(...))

# All that `code` says or fails with, on one line.
said_by <- function(code) {
  said <- character()
  keep <- function(condition) said <<- c(said, conditionMessage(condition))
  tryCatch(error = keep, suppressMessages(withCallingHandlers(code, message = keep)))
  gsub("\\s+", " ", paste(said, collapse = " "))
}

expect_fails_with <- function(code, pattern) {
  error <- testthat::expect_error(suppressMessages(code))
  testthat::expect_match(gsub("\\s+", " ", conditionMessage(error)), pattern)
}

# Counts for `conditions` x 2 replicates x `times`, with their sheet.
made_up_study <- function(genes = 40, conditions = c("ctl", "heat"), times = c(0, 10, 20, 40, 80)) {
  sheet <- expand.grid(
    time = times, replicate = 1:2, condition = conditions,
    stringsAsFactors = FALSE, KEEP.OUT.ATTRS = FALSE
  )
  sheet$series <- paste0(sheet$condition, sheet$replicate)
  sheet$sample <- paste0(sheet$series, "_", sheet$time)
  counts <- withr::with_seed(1, stats::rpois(genes * nrow(sheet), 20 + stats::rexp(genes, 1 / 300)))
  names <- list(paste0("Gene", seq_len(genes)), sheet$sample)
  list(x = matrix(as.numeric(counts), genes, dimnames = names), sheet = sheet)
}

edges_in <- function(lines, name = "network.txt", ...) {
  do.call(paste, quiet_network(text_file(lines, name), ...))
}
