# Quick versions of bench/trust.R, for the default rule.

large <- scenario_design(4, 3, 9)
small <- scenario_design(2, 3, 5)
share_specific <- function(fit) mean(tidy(fit, "targets")$evidence %in% "specific")

test_that("noise gets no sets, alone or beside true targets", {
  withr::local_seed(1)
  for (kind in c("white", "autocorrelated", "batch", "heavy")) {
    given <- c("condition", if (kind == "batch") "batch")
    x <- null_genes(kind, 100, large)
    nulls <- null_genes(kind, 60, large)
    expect_lte(mean(tidy(fit_scenario(x, nulls, large, given), "targets")$n_sets > 0), 0.05)
    mixed <- fit_scenario(x, rbind(nulls, planted_genes(x, 60, large)), large, given)
    has_sets <- tidy(mixed, "targets")$n_sets > 0
    expect_lte(mean(has_sets[1:60]), 0.05)
    expect_gte(mean(has_sets[-(1:60)]), 0.9)
  }
})

test_that("structure that unrelated genes share is not graded specific", {
  withr::local_seed(2)
  rule <- rule_validated(learner_forest(20, min_leaf = 3), max_sets = 1, max_size = 3)
  for (kind in c("profile", "technical", "offsets", "hidden_batch", "drift", "delayed")) {
    for (design in list(small, large)) {
      genes <- null_genes(kind, 300, design)
      for (given in list("condition", NULL)) {
        fit <- fit_scenario(genes[1:150, ], genes[-(1:150), ], design, given, rule = rule)
        expect_lte(share_specific(fit), 0.05)
      }
    }
  }
})

test_that("a shared profile gives a few sets, graded as such", {
  withr::local_seed(3)
  genes <- null_genes("technical", 240, large)
  table <- tidy(fit_scenario(genes[1:200, ], genes[-(1:200), ], large), "targets")
  expect_gt(mean(table$evidence %in% "profile"), 0.5)
  expect_lte(max(table$n_sets[table$evidence %in% "profile"]), 5)
})

test_that("true targets are graded specific among 1,600 regulators", {
  withr::local_seed(4)
  x <- null_genes("profile", 1600, large) + null_genes("white", 1600, large) / 2
  y <- planted_genes(x, 30, large)
  for (given in list("condition", NULL)) {
    expect_gte(share_specific(fit_scenario(x, y, large, given)), 0.85)
  }
})

test_that("planted sets are found exactly", {
  withr::local_seed(5)
  design <- scenario_design(4, 3, 11)
  x <- autocorrelate(null_genes("white", 200, design), design, 0.5)
  judge <- function(x, y, ...) {
    colMeans(judge_planted(fit_scenario(x, y, design), attr(y, "first"), ...))
  }
  y <- planted_genes(x, 40, design)
  expect_true(all(judge(x, y) >= c(0.95, 0.9)))
  expect_true(all(judge(x, planted_genes(x, 40, design, carry = 0)) >= c(0.95, 0.9)))
  expect_true(all(judge(x, planted_genes(x, 40, design, `*`)) >= 0.7))
  x[101:140, ] <- x[1:40, ] + null_genes("white", 40, design) / 4
  expect_true(all(judge(x, y, twin_offset = 100) >= c(0.95, 0.9)))
})

test_that("signs follow the shape of the effect", {
  withr::local_seed(6)
  design <- scenario_design(4, 3, 11)
  x <- null_genes("white", 40, design)
  signs <- function(combine) {
    members <- tidy(fit_scenario(x, planted_genes(x, 1, design, combine, noise = 0.2), design))
    members$sign[match(c("R0001", "R0002"), members$regulator)]
  }
  expect_identical(signs(function(a, b) a - b), c(1L, -1L))
  expect_identical(signs(function(a, b) exp(a / 1.5) - 2 * (b > 0)), c(1L, -1L))
  expect_identical(signs(function(a, b) a^2 + b), c(0L, 1L))
  expect_identical(signs(function(a, b) a * b), c(0L, 0L))
})

test_that("a single strong regulator gets the p-value of its partial correlation", {
  withr::local_seed(7)
  design <- scenario_design(1, 1, 64)
  # Bounded values leave nothing to pull in, and few genes leave no background to adjust by.
  x <- matrix(runif(5 * 64), 5)
  y <- matrix(c(0, x[1, -64]) + runif(64), 1)
  p <- summary(lm(y[2:61] ~ y[1:60] + x[1, 1:60]))$coefficients[3, 4]
  # Five regulators, half the error rate for sets of one, and half of the gate's for this test.
  expect_equal(log(tidy(fit_scenario(x, y, design), "targets")$p_value), log(p * 5 * 2 * 2))
})

test_that("on DREAM4, specific sets hold true regulators", {
  for (network in 1:2) {
    dream <- read_dream4(network)
    members <- tidy(suppressMessages(find_sets(dream$data, dream$regulators, seed = 1)))
    members <- members[members$set == 1 & members$evidence == "specific", ]
    expect_gte(length(unique(members$target)), 25)
    expect_gte(nrow(merge(members, dream$gold)) / nrow(members), c(0.4, 0.3)[network])
  }
})

test_that("on B. subtilis, the forecast beats the controls", {
  real <- read_prepared_study("bsubtilis")
  table <- tidy(find_sets(real$data, real$regulators, real$targets, seed = 1), "targets")
  controls <- colMeans(table[c("rmse_no_change", "rmse_own_history", "rmse_replicate_mean")])
  expect_lt(mean(table$rmse_all), min(0.41, controls))
  found <- table[table$n_sets > 0, ]
  expect_lt(mean(found$rmse_ensemble) / mean(found$rmse_all), 1.04)
})
