# The published rule beside the results of Shen et al. (2024), on all the paper's targets.
# Usage: Rscript bench/published.R [yeast] [bsubtilis]

source("bench/studies.R")

reproduce <- function(name) {
  study <- read_prepared_study(name)
  published <- read.delim(shared_path("studies", "published", paste0(name, ".tsv")))
  run <- function(learner) {
    find_sets(study$data, study$regulators, study$targets, rule_published(learner), seed = 1)
  }
  ridge <- merge(tidy(run(learner_ridge()), "targets"), published, by = "target")
  fit <- run(learner_forest())
  targets <- tidy(fit, "targets")
  sets <- tidy(fit, "sets")
  data.frame(
    figure = c(
      "forest on all", "minimal set", "ensemble", "minimal sets under 8", "median sets",
      "largest ridge difference"
    ),
    regsets = as.character(signif(c(
      colMeans(targets[c("rmse_all", "rmse_minimal", "rmse_ensemble")]),
      mean(sets$size[sets$set == 1] < 8), median(targets$n_sets),
      max(abs(ridge$rmse_all - ridge$ridge_all))
    ), 3)),
    published = c(
      colMeans(published[c("forest_all", "forest_minimal", "ensemble")]),
      mean(published$minimal_size < 8), median(published$n_sets), NA
    )
  )
}

run_parts(yeast = function() reproduce("yeast"), bsubtilis = function() reproduce("bsubtilis"))
