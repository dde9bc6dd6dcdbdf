# Runs the tests on the installed package and ends with one line of counts.

Sys.setenv(NOT_CRAN = "true")
pattern <- commandArgs(trailingOnly = TRUE)
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  filter = if (length(pattern) > 0) pattern[1],
  package = "regsets", load_package = "installed", reporter = "summary", stop_on_failure = FALSE
))
skips_fail <- Sys.getenv("CI") == "true"
failed <- results$failed > 0 | results$error | results$warning > 0 | (skips_fail & results$skipped)
skipped <- results$skipped & !failed
cat(
  sum(!failed & !skipped), " passed, ", sum(failed), " failed",
  if (any(skipped)) paste0(", ", sum(skipped), " skipped"), "\n",
  sep = ""
)
quit(status = as.integer(any(failed)))
