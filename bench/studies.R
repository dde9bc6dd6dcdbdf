# What the benchmarks of the main job share. Run them from the root of the repository, with
# REGSETS_DATA set and the package installed.

library(regsets)
options(cli.progress_show_after = 1e6, width = 120)
for (helper in c("shared-data", "studies", "scenarios")) {
  source(sprintf("tests/testthat/helper-%s.R", helper))
}

study_names <- c("yeast", "bsubtilis", "arabidopsis", "mouse", "human")

# A benchmark runs the parts named on its command line, or else all of them.
run_parts <- function(...) {
  parts <- list(...)
  chosen <- commandArgs(trailingOnly = TRUE)
  for (name in if (length(chosen) > 0) match.arg(chosen, names(parts), TRUE) else names(parts)) {
    cat("\n", name, "\n", sep = "")
    print(as.data.frame(parts[[name]]()), digits = 3, row.names = FALSE)
  }
}

rows_for <- function(cases, row) {
  do.call(rbind, lapply(cases, row))
}
