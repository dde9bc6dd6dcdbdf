# Times each use of a fit of all yeast genes on one thread, as a share of the time to fit.
# Usage, from the repository's root, with REGSETS_DATA set: Rscript bench/using-a-fit.R

library(regsets)
for (topic in c("shared-data", "studies")) source(sprintf("tests/testthat/helper-%s.R", topic))
options(mc.cores = 1)

cpu_seconds <- function(code) sum(system.time(suppressMessages(code))[1:2])

study <- read_prepared_study("yeast")
fitting <- cpu_seconds(fit <- find_sets(study$data, study$regulators, seed = 1))
members <- tidy(fit)
hub <- names(which.max(table(members$regulator)))
target <- members$target[which.max(members$set)]
report <- tempfile(fileext = ".html")
seconds <- c(
  find_sets = fitting,
  predict = cpu_seconds(predict(fit)),
  perturb = cpu_seconds(perturb(fit, setNames("min", hub), evidence = "any")),
  optimize_expression = cpu_seconds(optimize_expression(fit, target, "max", evidence = "any")),
  suggest_experiments = cpu_seconds(suggest_experiments(fit, target)),
  plot = cpu_seconds(plot(fit)),
  write_network = cpu_seconds(write_network(fit, tempfile(fileext = ".graphml"))),
  write_report = cpu_seconds(write_report(fit, report))
)
print(fit)
print(data.frame(seconds, share_of_fit = seconds / fitting), digits = 2)
cat(sprintf("The report has %.2f MB.\n", file.size(report) / 1e6))
