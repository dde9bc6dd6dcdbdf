# Scores every ordered pair of a generated compendium the size of Al-Aamri et al.'s.
# Usage: Rscript bench/classifier-genome.R [PROBES]

library(regsets)
probes <- as.integer(c(commandArgs(trailingOnly = TRUE), 9335)[1])
study <- simulate_compendium(200, probes - 200, 0, samples = 1496, noise = 4, seed = 1)

training <- system.time(classifier <- edge_classifier(study$x, study$gold, seed = 1))
scoring <- system.time(best <- predict(classifier, top = 100000))
rated <- score_edges(best, study$gold)

cat(sprintf(
  "%d threads, %s\nTraining: %.1f s\nScoring %.0f pairs: %.1f s (%.1f s of CPU)\n",
  available_threads(), sessionInfo()$BLAS, training[["elapsed"]], rated$n_pairs,
  scoring[["elapsed"]], scoring[["user.self"]] + scoring[["sys.self"]]
))
cat("AUROC on the planted edges:", format(rated$auroc, digits = 3), "\n")
if (file.exists("/proc/self/status")) {
  peak <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
  writeLines(sub("VmHWM:\\s*", "Peak memory: ", peak))
}
