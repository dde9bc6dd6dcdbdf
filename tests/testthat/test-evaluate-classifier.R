evaluate_small <- function(x, gold, ..., evaluate = evaluate_classifier) {
  suppressMessages(evaluate(x, gold, ..., seed = 1, threads = 1, folds = 3, landmarks = 60))
}

test_that("folds keep apart what they hold out", {
  is_edge <- withr::with_seed(1, matrix(runif(7 * 40) < 0.3, 7))
  for (hold_out in c("pairs", "regulators", "targets", "both")) {
    dealt <- withr::with_seed(1, deal_folds(is_edge, hold_out, 3))
    times_tested <- 0
    for (fold in 1:3) {
      split <- split_candidates(list(is_edge = is_edge), dealt, fold)
      trained <- !is.na(split$training$is_edge)
      tested <- !is.na(split$test$is_edge)
      times_tested <- times_tested + tested
      expect_false(any(trained & tested))
      expect_equal(any(rowSums(trained) & rowSums(tested)), hold_out %in% c("pairs", "targets"))
      expect_equal(any(colSums(trained) & colSums(tested)), hold_out %in% c("pairs", "regulators"))
    }
    expect_equal(range(times_tested), c(hold_out != "both", 1))
  }
})

test_that("degree-matched non-edges have exactly the edges' genes", {
  withr::local_seed(1)
  is_edge <- matrix(runif(600) < outer(runif(10), runif(60)), 10)
  is_edge[sample(600, 100)] <- NA
  cells <- degree_matched_cells(is_edge)
  expect_gt(length(cells), 100)
  for (gene in list(row(is_edge), col(is_edge))) {
    expect_equal(sort(gene[cells][is_edge[cells]]), sort(gene[cells][!is_edge[cells]]))
  }
})

test_that("a real signal in pairs beats the gene-only controls", {
  for (hold_out in c("regulators", "pairs", "targets", "both")) {
    found <- summary(evaluate_small(small_compendium$x, small_compendium$gold, hold_out))
    expect_equal(found$method, c("rewklr", "correlation", "degree", "gene_features"))
    expect_gt(min(found$auroc[1], found$auroc_matched[1]), 0.9)
    expect_lt(max(found$auroc_matched[3:4]), 0.65)
  }
})

test_that("on noise, hubs fool only the scores that are not degree-matched", {
  withr::local_seed(1)
  x <- simulate_compendium(20, 1, 200, samples = 30)$x[-21, ]
  gold <- every_pair(rownames(x)[1:20], rownames(x))
  popularity <- stats::setNames(runif(nrow(x))^3, rownames(x))
  gold <- gold[runif(nrow(gold)) < 0.7 * popularity[gold$target], ]
  found <- summary(evaluate_small(x, gold, "pairs"))
  expect_gt(found$auroc[3], 0.7)
  expect_lt(max(abs(found$auroc_matched - 0.5)), 0.05)
})

test_that("direction is learned when regulators differ from their targets", {
  study <- simulate_compendium(12, 120, 0, samples = 300, noise = 0.3, seed = 1)
  found <- summary(evaluate_small(study$x, study$gold, evaluate = evaluate_direction))
  expect_gt(found$accuracy[1], 0.9)
  expect_equal(found$n_edges, c(40, 40))
})

test_that("too few regulators for the folds is an error", {
  gold <- small_compendium$gold
  expect_error(evaluate_small(small_compendium$x, gold[gold$regulator < "R3", ]), "2 regulators")
})

test_that("the yeast compendium reaches its goals", {
  x <- read_expression(shared_path("studies", "yeast-compendium", "expression.tsv.gz"))
  gold <- shared_path("studies", "yeast-compendium", "gold-yeastract-strict.tsv.gz")
  rate <- function(hold_out) {
    summary(suppressMessages(evaluate_classifier(x, gold, hold_out, seed = 1, landmarks = 200)))
  }
  pairs <- rate("pairs")
  expect_gt(pairs$auroc[1], 0.74)
  expect_gt(pairs$auroc_matched[1], 0.56)
  expect_gt(rate("regulators")$auroc[1], 0.66)
})
