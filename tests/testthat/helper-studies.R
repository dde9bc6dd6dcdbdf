# The real studies, read without the package's own study builder.

read_prepared_study <- function(name) {
  path <- function(file) shared_path("studies", name, file)
  x <- read_expression(path("expression.tsv.gz"))
  samples <- utils::read.delim(path("samples.tsv"))
  tc <- suppressMessages(if ("held_out" %in% names(samples)) {
    time_course(x, samples, normalize = "none", hold_out = "held_out")
  } else {
    time_course(x, samples, normalize = "zscore")
  })
  regulators <- intersect(readLines(path("regulators.txt")), rownames(x))
  gold <- utils::read.delim(path("gold.tsv.gz"))
  gold <- gold[gold$regulator %in% regulators & gold$regulator != gold$target, ]
  pairs <- lag_pairs(tc)
  responses <- regsets:::expression_of(tc, intersect(gold$target, rownames(x)))
  spread <- apply(responses[, pairs$to[pairs$held_out]], 1, stats::sd)
  list(data = tc, regulators = regulators, targets = names(which(spread > 0.5)), gold = gold)
}

# `effect` is how far each knock-out moves each gene, in that gene's standard deviations.
read_dream4 <- function(network, hold_out = "tail") {
  read <- function(part, ...) {
    utils::read.delim(shared_path("studies", "dream4", sprintf("net%d_%s.tsv", network, part)), ...)
  }
  series <- read("timeseries")
  samples <- data.frame(series = cumsum(series$Time == 0), time = series$Time)
  samples$sample <- paste0("s", samples$series, "_t", samples$time)
  x <- t(series[-1])
  colnames(x) <- samples$sample
  gold <- read("goldstandard", header = FALSE, col.names = c("regulator", "target", "is_edge"))
  gold <- gold[gold$is_edge == 1, 1:2]
  knockouts <- as.matrix(read("knockouts"))
  effect <- scale(knockouts, unlist(read("wildtype")), apply(knockouts, 2, stats::sd))
  rownames(effect) <- colnames(effect)
  gold$effect <- effect[as.matrix(gold)]
  list(
    data = time_course(x, samples, normalize = "none", hold_out = hold_out),
    regulators = rownames(x), gold = gold
  )
}
