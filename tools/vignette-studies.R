# What the vignettes on the real time courses share. Their long calls are timed here and, if
# REGSETS_RESULTS names a folder, kept there, so that new wording needs no new run. Empty that
# folder whenever a result could change.

remembered <- function(name) {
  function(tc, regulators, ..., rule) {
    run <- function() {
      call <- getExportedValue("regsets", name)
      seconds <- system.time(result <- call(tc, regulators, ..., rule = rule))
      structure(result, seconds = c(processor = sum(seconds[1:2]), elapsed = seconds[["elapsed"]]))
    }
    folder <- Sys.getenv("REGSETS_RESULTS")
    if (!nzchar(folder)) {
      return(run())
    }
    key <- rlang::hash(toString(c(regulators, unlist(list(...)))))
    path <- file.path(folder, paste(name, rule$type, key, "result.rds", sep = "-"))
    if (!file.exists(path)) saveRDS(run(), path)
    readRDS(path)
  }
}

compare_predictors <- remembered("compare_predictors")
compare_batches <- remembered("compare_batches")

species <- c(
  yeast = "yeast", bsubtilis = "B. subtilis", arabidopsis = "Arabidopsis", mouse = "mouse",
  human = "human (substitute)"
)

# Prints a table with a column for each result. `describe` gives a named vector.
by_study <- function(results, describe, ...) {
  table <- do.call(cbind, Map(describe, results, ...))
  colnames(table) <- species[names(results)]
  knitr::kable(table, align = "r")
}

percent <- function(share) sprintf("%.1f%%", 100 * share)

mean_rmse <- function(comparison) {
  errors <- regsets::tidy(comparison)
  c(tapply(errors$rmse, factor(errors$model, unique(errors$model)), mean))
}

# Each first model's RMSE minus the second's, in bold where resampling series tells them apart.
differences <- function(comparison, pairs) {
  test <- function(models, unit) regsets::pairwise_tests(comparison, unit, models, seed = 1)
  cells <- vapply(pairs, function(models) {
    by_series <- test(models, "series")
    if (nrow(by_series) == 0) {
      return("")
    }
    mark <- if (by_series$p.value <= 0.05) "**" else ""
    dagger <- if (mark == "" && test(models, "target")$p.value <= 0.05) " &dagger;" else ""
    sprintf("%s%+.3f%s%s", mark, by_series$estimate, mark, dagger)
  }, "")
  stats::setNames(cells, vapply(pairs, function(x) sprintf("`%s` - `%s`", x[1], x[2]), ""))
}

# For each comparison, -1 if `model` is better by series, 1 if `versus` is, and otherwise 0.
verdicts <- function(comparisons, model, versus) {
  vapply(comparisons, function(comparison) {
    test <- regsets::pairwise_tests(comparison, models = c(model, versus), seed = 1)
    sign(test$estimate) * (test$p.value <= 0.05)
  }, 0)
}
