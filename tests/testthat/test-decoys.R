test_that("decoys are matched in level, and do not predict planted targets", {
  withr::local_seed(1)
  study <- simulate_time_course(regulators = 20, targets = 6, kinds = "single", seed = 1)
  levels <- rep(c(0, 20, 40), each = 20)
  others <- matrix(rnorm(60 * ncol(study$expression), levels), 60, dimnames = list(1:60))
  x <- rbind(study$expression + 20 * (rownames(study$expression) %in% study$regulators), others)
  tc <- suppressMessages(time_course(x, study$samples, normalize = "none"))
  fit <- find_sets(tc, study$regulators, study$targets, seed = 1)
  control <- decoy_control(fit, seed = 1)
  expect_identical(control$predictable, c(6L, 0L))
  expect_equal(control$rmse_all[1], mean(tidy(fit, "targets")$rmse_all))
  decoys <- attr(control, "matches")$decoy
  expect_identical(anyDuplicated(decoys), 0L)
  expect_gte(mean(decoys %in% 21:40), 0.7)
})

test_that("both sides have equal numbers, also with few other genes or a table of edges", {
  study <- simulate_time_course(regulators = 20, targets = 8, seed = 1)
  fit <- find_sets(study$data, study$regulators, study$targets, seed = 1)
  expect_identical(decoy_control(fit, seed = 1)$genes, c(8L, 8L))
  limited <- find_sets(study$data, study$gold, study$targets, seed = 1)
  control <- decoy_control(limited, seed = 1)
  expect_identical(control$predictable[1], 6L)
  expect_lt(control$specific[2], 3)
})

test_that("a fit without a screen or without other genes is refused", {
  study <- simulate_time_course(regulators = 6, targets = 1, seed = 1)
  published <- find_sets(study$data, study$regulators, study$targets, rule_published())
  expect_error(decoy_control(published), "no screen")
  everything <- find_sets(study$data, rownames(study$expression), study$targets)
  expect_error(decoy_control(everything), "no decoys")
})
