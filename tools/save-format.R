# Saves a small fit and checkpoint as the test fixtures of a new format.
# Usage: Rscript tools/save-format.R

library(regsets)
number <- max(regsets:::fit_format, regsets:::checkpoint_format)
folder <- file.path("tests/testthat/formats", number)
if (dir.exists(folder)) stop("Format ", number, " has its fixtures, and they must not change.")

study <- simulate_time_course(regulators = 6, targets = 6, conditions = 3, times = 9, seed = 1)
options(regsets.chunk_size = 3)
# A short name keeps paths within the 100 bytes that a tarball allows.
checkpoint <- file.path(folder, "ck")
fit <- find_sets(study$data, study$regulators, study$targets, seed = 1, checkpoint = checkpoint)
expected <- list(
  tables = sapply(c("members", "sets", "targets"), tidy, x = fit, simplify = FALSE),
  pairs = lag_pairs(fit$data), levels = regsets:::expression_of(fit$data),
  predictions = predict(fit)$prediction
)
saveRDS(fit, file.path(folder, "fit.rds"))
saveRDS(expected, file.path(folder, "expected.rds"))
print(fit)
