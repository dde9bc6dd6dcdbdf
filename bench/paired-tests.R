# Times paired_test() and pairwise_tests() beside coin and boot, with 10,000 resamples of 1,397
# targets, and measures the level of both units of resampling on real errors made null.
# Usage: REGSETS_DATA=FOLDER Rscript bench/paired-tests.R [speed | level]

library(regsets)
set.seed(1)
parts <- commandArgs(trailingOnly = TRUE)
if (length(parts) == 0) parts <- c("speed", "level")
folder <- Sys.getenv("REGSETS_DATA")
cache <- tempfile()

seconds <- function(code, repeats = 3) {
  code <- rlang::enquo(code)
  min(replicate(repeats, system.time(rlang::eval_tidy(code))[["elapsed"]]))
}

time_tests <- function() {
  errors <- utils::read.delim(file.path(folder, "studies", "published", "arabidopsis.tsv"))
  x <- errors$forest_all
  y <- errors$ensemble
  long <- data.frame(utils::stack(list(x = x, y = y)), target = factor(errors$target))
  draws <- coin::approximate(10000)
  by_coin <- function() coin::symmetry_test(values ~ ind | target, long, distribution = draws)
  by_boot <- function() {
    means <- boot::boot(x - y, function(values, rows) mean(values[rows]), 10000)
    # Symmetric influence values turn BCa's acceleration off.
    boot::boot.ci(means, type = "bca", L = c(-1, 1))$bca[4:5]
  }
  ours <- paired_test(x, y)
  cat("p:", ours$p.value, "against coin's", coin::pvalue(by_coin()), "\n")
  cat("interval:", ours$conf.int, "against boot's", by_boot(), "\n")

  # A test's time depends only on the size of its table.
  study <- suppressMessages(simulate_time_course(12, length(x), kinds = "single"))
  rule <- rule_published(learner_ridge())
  comparison <- compare_predictors(study$data, study$regulators, study$gold, study$targets, rule)
  peers <- seconds(by_coin(), 2) + seconds(by_boot(), 2)
  times <- data.frame(
    call = c("paired_test", "pairwise_tests by target", "pairwise_tests by series"),
    pairs = c(1, 45, 45), coin_and_boot = c(1, 45, NA) * peers
  )
  for (threads in 1:2) {
    times[[paste0("threads_", threads)]] <- c(
      seconds(paired_test(x, y, threads = threads)),
      seconds(pairwise_tests(comparison, "target", threads = threads)),
      seconds(pairwise_tests(comparison, threads = threads))
    )
  }
  print(transform(times, ratio = times$coin_and_boot / times$threads_1), digits = 3)
}

# Swapping two models' errors at random by whole series leaves no difference to find, and keeps the
# correlation between targets.
measure_level <- function(name, runs = 1000) {
  study <- suppressMessages(load_study(name, mirror = file.path(folder, "mirror"), cache = cache))
  targets <- sample(study$targets, 150)
  comparison <- suppressMessages(
    compare_predictors(study$data, study$regulators, study$gold, targets)
  )
  models <- c("forest_all", "no_change")
  squares <- comparison$errors$squares[, , models]
  rejects <- replicate(runs, {
    swap <- stats::runif(nrow(squares)) < 0.5
    comparison$errors$squares <- squares
    comparison$errors$squares[swap, , ] <- squares[swap, , 2:1]
    p_value <- function(unit) pairwise_tests(comparison, unit, resamples = 999, threads = 1)$p.value
    c(series = p_value("series"), target = p_value("target")) <= 0.05
  })
  data.frame(row.names = name, held_out_series = nrow(squares), t(rowMeans(rejects)))
}

if ("speed" %in% parts) time_tests()
if ("level" %in% parts) {
  studies <- c("yeast", "bsubtilis", "arabidopsis", "mouse", "human")
  print(do.call(rbind, lapply(studies, measure_level)))
}
