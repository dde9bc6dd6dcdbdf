# Compares estimate_runtime() with the run that it predicts.
# Usage: REGSETS_DATA=FOLDER Rscript bench/runtime-estimate.R

library(regsets)
library(testthat)
source("tests/testthat/helper-shared-data.R")
source("tests/testthat/helper-studies.R")

compare <- function(name, study, targets, rule = rule_validated(), budget = 2) {
  arguments <- list(study$data, study$regulators, targets, rule, seed = 1)
  estimate <- do.call(estimate_runtime, c(arguments, budget = budget))
  spent <- system.time(suppressMessages(do.call(find_sets, arguments)))
  cpu <- spent[["user.self"]] + spent[["sys.self"]]
  cat(sprintf(
    "%-24s %4d of %5d targets  run %5.1f s  estimate/run %.2f  (CPU %.2f)\n",
    name, estimate$sampled, estimate$targets, spent[["elapsed"]],
    estimate$seconds / spent[["elapsed"]], estimate$cpu_seconds / cpu
  ))
}

simulated <- simulate_time_course(regulators = 200, targets = 1500, seed = 5)
compare("simulated", simulated, NULL)
compare("simulated, published", simulated, simulated$targets[1:200], rule_published())
for (name in c("yeast", "arabidopsis")) {
  study <- read_prepared_study(name)
  compare(name, study, study$targets)
}
