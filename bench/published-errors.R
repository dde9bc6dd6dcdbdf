# Holds every target's errors under the published rule against the authors' own, on the three
# studies whose data is theirs. With REGSETS_RESULTS, it takes the runs of tools/vignettes.
# Usage: REGSETS_DATA=FOLDER Rscript bench/published-errors.R

library(regsets)
source("tools/vignette-studies.R")
folder <- Sys.getenv("REGSETS_DATA")

for (name in c("yeast", "bsubtilis", "arabidopsis")) {
  mirror <- file.path(folder, "mirror")
  study <- suppressMessages(load_study(name, mirror = mirror, cache = tempfile()))
  errors <- tidy(compare_predictors(
    study$data, study$regulators, study$gold, study$targets,
    rule = rule_published(), seed = 1, threads = 2
  ))
  path <- file.path(folder, "studies", "published", paste0(name, ".tsv"))
  theirs <- utils::read.delim(path, row.names = 1)
  theirs <- as.matrix(theirs[intersect(names(theirs), errors$model)])
  ours <- tapply(errors$rmse, errors[c("target", "model")], identity)
  ours <- ours[rownames(theirs), colnames(theirs)]
  gain <- function(rmse) 100 * mean(1 - rmse[, "forest_all"] / rmse[, "forest_gold"])
  cat(sprintf("\n%s: improvement %.1f%%, published %.1f%%\n", name, gain(ours), gain(theirs)))
  print(digits = 3, data.frame(
    mean = colMeans(ours), published = colMeans(theirs),
    percent_off = 100 * (colMeans(ours) / colMeans(theirs) - 1),
    largest_gap = apply(abs(ours - theirs), 2, max)
  ))
}
