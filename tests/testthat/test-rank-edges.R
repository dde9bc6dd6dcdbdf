study <- simulate_time_course(regulators = 30, targets = 6, kinds = "single", seed = 1)

rank_study <- function(tc = study$data, targets = study$targets, ...) {
  rank_edges(tc, study$regulators, targets, seed = 1, ...)
}

test_that("planted edges come first, with their signs, under every learner", {
  for (learner in list(learner_forest(), learner_ridge(), linear_learner())) {
    edges <- rank_study(learner = learner)
    expect_named(edges, c("regulator", "target", "weight", "sign"))
    expect_identical(nrow(edges), 180L)
    expect_false(is.unsorted(-edges$weight))
    expect_gt(score_edges(edges, study$gold)$aupr, 0.9)
    expect_identical(nrow(merge(edges, study$gold)), nrow(study$gold))
  }
})

test_that("the ranking does not depend on threads, order or the other targets", {
  withr::local_seed(1)
  edges <- rank_study(threads = 1)
  x <- study$expression[sample(nrow(study$expression)), sample(ncol(study$expression))]
  shuffled <- time_course(x, study$samples, normalize = "none")
  expect_identical(rank_study(shuffled, rev(study$targets), threads = 2), edges)
  expect_identical(rank_study(targets = "gene3"), edges[edges$target == "gene3", ])
})

test_that("`top` keeps the heaviest edges, and says so", {
  expect_message(heaviest <- rank_study(top = 25), "25 of 180 edges")
  expect_identical(heaviest, rank_study()[1:25, ], ignore_attr = "candidates")
  expect_equal(score_edges(heaviest, study$gold)$n_pairs, 180)
})

test_that("no gene regulates itself, and a constant target is reported", {
  tc <- time_course(rbind(study$expression, flat = 1), study$samples, normalize = "none")
  expect_message(edges <- rank_study(tc, c("TF01", "flat")), "constant.*flat")
  expect_setequal(edges$regulator, study$regulators[-1])
  expect_identical(nrow(suppressMessages(rank_study(tc, "flat"))), 0L)
})

test_that("a table of allowed edges limits the ranking", {
  edges <- rank_edges(study$data, study$gold, seed = 1)
  expect_setequal(do.call(paste, edges[1:2]), do.call(paste, study$gold[1:2]))
})

test_that("DREAM4's edges are ranked well, with the signs of the knock-outs", {
  for (network in 1:2) {
    dream <- read_dream4(network)
    edges <- rank_edges(dream$data, dream$regulators, seed = 1)
    expect_gte(score_edges(edges, dream$gold)$aupr, c(0.32, 0.19)[network])
    strong <- merge(edges, dream$gold[abs(dream$gold$effect) > 3, ])
    expect_gte(mean(strong$sign == -sign(strong$effect)), c(0.92, 0.85)[network])
  }
})

test_that("ridge gives a target the same edges alone as among others", {
  for (regulators in c(12, 120)) {
    study <- simulate_time_course(regulators, targets = 4, seed = 1)
    targets <- c(study$regulators[1:2], study$targets)
    rank <- function(targets) {
      rank_edges(study$data, study$regulators, targets, learner_ridge(), seed = 1, threads = 2)
    }
    together <- rank(targets)
    for (target in targets) {
      expect_identical(together$weight[together$target == target], rank(target)$weight)
    }
  }
})
