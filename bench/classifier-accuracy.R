# Cross-validates the edge classifier on the yeast compendium.
# Usage: REGSETS_DATA=FOLDER Rscript bench/classifier-accuracy.R [SEED]

library(regsets)
seed <- as.integer(c(commandArgs(trailingOnly = TRUE), 1)[1])
folder <- file.path(Sys.getenv("REGSETS_DATA"), "studies", "yeast-compendium")
x <- read_expression(file.path(folder, "expression.tsv.gz"))
strict <- read_network(file.path(folder, "gold-yeastract-strict.tsv.gz"))
full <- read_network(file.path(folder, "gold.tsv.gz"))

report <- function(label, evaluate, gold, hold_outs, ...) {
  for (hold_out in hold_outs) {
    cat("\n", label, ", ", hold_out, " held out\n", sep = "")
    rated <- suppressMessages(evaluate(x, gold, hold_out, seed = seed, ...))
    print(as.data.frame(summary(rated)), digits = 3, row.names = FALSE)
  }
}

usual <- c("pairs", "regulators")
report("Strict network", evaluate_classifier, strict, c(usual, "targets", "both"))
report("Strict, its own targets only", evaluate_classifier, strict, usual, targets = strict$target)
report("Full network", evaluate_classifier, full, usual)
report("Direction, strict network", evaluate_direction, strict, usual)
