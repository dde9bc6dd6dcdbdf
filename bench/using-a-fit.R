# Times each use of a fit of all yeast genes on one thread, beside growing every set once.
# Usage, from the repository's root, with REGSETS_DATA set: Rscript bench/using-a-fit.R [FIT]
# FIT is an .rds file that keeps the fit between runs.

library(regsets)
for (topic in c("shared-data", "studies")) source(sprintf("tests/testthat/helper-%s.R", topic))
options(mc.cores = 1, cli.progress_show_after = Inf)

cpu_seconds <- function(code) sum(system.time(suppressMessages(code))[1:2])

saved <- c(commandArgs(trailingOnly = TRUE), tempfile())[1]
if (!file.exists(saved)) {
  study <- read_prepared_study("yeast")
  saveRDS(find_sets(study$data, study$regulators, seed = 1), saved)
}
fit <- readRDS(saved)
members <- tidy(fit)
hub <- names(which.max(table(members$regulator)))
target <- members$target[which.max(members$set)]
report <- tempfile(fileext = ".html")
seconds <- c(
  predict = cpu_seconds(predict(fit)),
  perturb = cpu_seconds(perturb(fit, setNames("min", hub), evidence = "any")),
  optimize_expression = cpu_seconds(optimize_expression(fit, target, "max", evidence = "any")),
  suggest_experiments = cpu_seconds(suggest_experiments(fit, target)),
  plot = cpu_seconds(plot(fit)),
  write_network = cpu_seconds(write_network(fit, tempfile(fileext = ".graphml"))),
  write_report = cpu_seconds(write_report(fit, report))
)
print(fit)
print(data.frame(seconds, against_predict = seconds / seconds[["predict"]]), digits = 2)
cat(sprintf("The report has %.2f MB.\n", file.size(report) / 1e6))
