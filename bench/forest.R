# Speed beside ranger: 100 trees grown to purity with square-root candidates, one thread each.
# regsets is timed through its exported functions, with all their set-up. ranger gets its matrix
# ready-made, and keeps no forest unless the search needs one.
# Usage: Rscript bench/forest.R [edges] [three] [search] [large] [baseline] [threads] [genome]

source("bench/studies.R")
# This also loads ranger, which would otherwise count toward its first timing.
cat("ranger", getNamespaceVersion("ranger"), "\n")

seconds <- function(code) system.time(suppressMessages(code))[["elapsed"]]

grow_ranger <- function(x, y, keep = FALSE) {
  ranger::ranger(
    x = x, y = y, num.trees = 100, mtry = floor(sqrt(ncol(x))), min.node.size = 1,
    importance = "impurity", write.forest = keep, oob.error = FALSE, num.threads = 1,
    verbose = FALSE, seed = 1
  )
}

# Seconds for each target, from an even sample of them.
time_ranger <- function(study, count, work = grow_ranger) {
  pairs <- lag_pairs(study$data)
  pairs <- pairs[!pairs$held_out, ]
  values <- t(regsets:::expression_of(study$data))
  mean(vapply(regsets:::spread_over(study$targets, count), function(target) {
    x <- values[pairs$from, setdiff(study$regulators, target), drop = FALSE]
    y <- values[pairs$to, target]
    start <- Sys.time()
    work(x, y)
    as.numeric(Sys.time() - start, units = "secs")
  }, 0))
}

versus <- function(work, ours, ranger) {
  data.frame(work, regsets_ms = 1000 * ours, ranger_ms = 1000 * ranger, ratio = ranger / ours)
}

time_edges <- function(work, study, sampled = 12) {
  learner <- learner_forest(trees = 100, min_leaf = 1)
  times <- replicate(3, c(
    seconds(rank_edges(study$data, study$regulators, study$targets, learner, 1, threads = 1)),
    time_ranger(study, sampled)
  ))
  versus(work, median(times[1, ]) / length(study$targets), median(times[2, ]))
}

published_search_on_ranger <- function(x, y) {
  fit <- function(genes) {
    forest <- grow_ranger(x[, genes, drop = FALSE], y, keep = TRUE)
    predicted <- predict(forest, x[, genes, drop = FALSE], num.threads = 1)$predictions
    list(genes = genes[order(-forest$variable.importance)], errors = (y - predicted)^2)
  }
  full <- fit(colnames(x))
  is_worse <- function(model) {
    gaps <- model$errors - full$errors
    mean(model$errors) > mean((y - mean(y))^2) || (mean(gaps) > 0 && t.test(gaps)$p.value < 0.05)
  }
  pool <- colnames(x)
  model <- full
  sets <- 0
  while (identical(model, full) || !is_worse(model)) {
    while (length(model$genes) >= 4) {
      half <- fit(model$genes[seq_len(length(model$genes) %/% 2)])
      if (is_worse(half)) break
      model <- half
    }
    sets <- sets + 1
    pool <- setdiff(pool, model$genes)
    if (length(pool) == 0) break
    model <- fit(pool)
  }
  sets
}

# The number of sets varies widely between targets, so ranger's time for its sample is scaled by the
# number of sets that a target has on average.
time_search <- function() {
  study <- read_prepared_study("yeast")
  rule <- rule_published()
  ours <- seconds(fit <- find_sets(study$data, study$regulators, study$targets, rule, 1, 1))
  sets <- NULL
  search <- function(x, y) sets <<- c(sets, published_search_on_ranger(x, y))
  theirs <- time_ranger(study, 20, search)
  scale <- mean(tidy(fit, "targets")$n_sets) / mean(sets)
  versus("yeast", ours / length(study$targets), theirs * scale)
}

time_genome <- function(name) {
  study <- read_prepared_study(name)
  study$targets <- regsets:::gene_ids(study$data)
  time <- system.time(fit <- suppressMessages(find_sets(study$data, study$regulators, seed = 1)))
  cpu <- time[["user.self"]] + time[["sys.self"]]
  status <- if (file.exists("/proc/self/status")) readLines("/proc/self/status")
  data.frame(
    study = name, genes = length(study$targets), with_sets = sum(tidy(fit, "targets")$n_sets > 0),
    seconds = time[["elapsed"]], cpu_seconds = cpu,
    one_ranger_forest_each = length(study$targets) * time_ranger(study, 40),
    peak_mb = as.numeric(gsub("\\D", "", grep("VmHWM", status, value = TRUE)))[1] / 1024
  )
}

run_parts(
  edges = function() {
    rows_for(study_names, function(name) time_edges(name, read_prepared_study(name)))
  },
  three = function() {
    rows_for(study_names, function(name) {
      study <- read_prepared_study(name)
      values <- regsets:::expression_of(study$data, study$regulators)
      study$regulators <- study$regulators[apply(values, 1, anyDuplicated) == 0][1:3]
      time_edges(name, study, sampled = 50)
    })
  },
  search = time_search,
  large = function() {
    study <- simulate_time_course(1000, 12, 10, replicates = 4, times = 54, seed = 1)
    time_edges("2,000 pairs, 1,000 regulators", study, sampled = 1)
  },
  baseline = function() {
    withr::local_options(regsets.avx2 = FALSE)
    time_edges("yeast", read_prepared_study("yeast"))
  },
  threads = function() {
    study <- read_prepared_study("yeast")
    times <- vapply(1:2, function(threads) {
      seconds(find_sets(study$data, study$regulators, study$targets, seed = 1, threads = threads))
    }, 0)
    data.frame(one_thread = times[1], two_threads = times[2], ratio = times[1] / times[2])
  },
  genome = function() rows_for(c("yeast", "arabidopsis"), time_genome)
)
