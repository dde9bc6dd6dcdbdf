# The main job, from files to results.
# Usage: Rscript demo.R [EXPRESSION SAMPLES REGULATORS [TARGETS]]

library(regsets)
options(rlang_backtrace_on_error = "none")

files <- commandArgs(trailingOnly = TRUE)
study <- if (length(files) == 0) {
  simulate_time_course(seed = 1)
} else {
  list(
    data = time_course(files[1], files[2]), regulators = files[3],
    targets = if (length(files) == 4) files[4]
  )
}
print(study$data)
fit <- find_sets(study$data, study$regulators, study$targets, seed = 1)
cat("\n")
print(summary(fit))

folder <- "regsets-results"
dir.create(folder, showWarnings = FALSE)
save_as <- function(name, write) regsets:::write_atomically(file.path(folder, name), write)
save_as("fit.rds", function(path) saveRDS(fit, path))
for (what in c("targets", "sets", "members")) {
  save_as(paste0(what, ".csv"), function(path) regsets:::write_table(tidy(fit, what), path))
}
save_as("network.png", function(path) {
  ggplot2::ggsave(path, plot(fit), width = 8, height = 6.5, dpi = 150)
})
write_network(fit, file.path(folder, "network.graphml"))
write_report(fit, file.path(folder, "report.html"))
cat("\nWritten to ", normalizePath(folder), ":\n", paste0("  ", dir(folder), "\n"), sep = "")
