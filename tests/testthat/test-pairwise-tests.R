study <- simulate_time_course(regulators = 20, targets = 12, seed = 1)
comparison <- compare_quietly(study, rule = rule_validated(learner_ridge()))

# A comparison of models "a" and "b", from residuals with a row for each pair.
comparison_of <- function(a, b, series) {
  errors <- regsets:::new_errors(series, paste0("g", seq_len(ncol(a))), c("a", "b"))
  errors$squares[] <- c(rowsum(a^2, series), rowsum(b^2, series))
  structure(list(errors = errors, fit = comparison$fit), class = "regsets_comparison")
}

test_that("each pair of models is compared on the targets that have both", {
  tests <- pairwise_tests(comparison, seed = 1)
  rmse <- rmse_table(comparison)
  differences <- rmse[, tests$model] - rmse[, tests$versus]
  expect_equal(nrow(tests), choose(10, 2))
  expect_equal(tests$estimate, unname(colMeans(differences, na.rm = TRUE)))
  expect_equal(tests$n_targets, unname(colSums(!is.na(differences))))
  expect_lt(min(tests$n_targets), max(tests$n_targets))
  expect_equal(tests$p.adjusted, stats::p.adjust(tests$p.value, "holm"))
  expect_true(all(tests$conf.low <= tests$estimate & tests$estimate <= tests$conf.high))
  expect_equal(tests$p.value <= 0.05, tests$conf.low > 0 | tests$conf.high < 0)
})

test_that("by target, it is paired_test() on the RMSEs", {
  tests <- pairwise_tests(comparison, "target", resamples = 500, seed = 3)
  rmse <- rmse_table(comparison)
  for (i in seq_len(nrow(tests))) {
    one <- paired_test(rmse[, tests$model[i]], rmse[, tests$versus[i]], 500, seed = 3)
    expect_equal(c(tests$conf.low[i], tests$conf.high[i]), c(one$conf.int))
    expect_equal(tests$p.value[i], one$p.value)
  }
})

test_that("by series, it swaps whole series, and its interval inverts the test", {
  withr::local_seed(1)
  series <- rep(1:8, c(1, 2, 3, 1, 2, 3, 3, 3))
  a <- matrix(stats::rnorm(18, sd = 1.5))
  b <- matrix(stats::rnorm(18))
  signs <- as.matrix(expand.grid(rep(list(c(-1, 1)), 8)))
  swapped <- apply(signs[, series] < 0, 1, function(swap) {
    root_mean_square(ifelse(swap, b, a)) - root_mean_square(ifelse(swap, a, b))
  })
  test <- pairwise_tests(comparison_of(a, b, series))
  expect_equal(test$p.value, mean(abs(swapped) >= abs(test$estimate) - 1e-12))

  p_value <- function(difference) {
    gaps <- (a^2 - b^2) / (root_mean_square(a) + root_mean_square(b))
    parts <- rowsum(gaps - difference, series)
    mean(abs(signs %*% parts) >= abs(sum(parts)) - 1e-12)
  }
  limits <- c(test$conf.low, test$conf.high)
  expect_true(all(vapply(limits + c(1e-6, -1e-6), p_value, 0) > 0.05))
  expect_true(all(vapply(limits - c(1e-6, -1e-6), p_value, 0) <= 0.05))
})

test_that("the default holds its level with correlated targets, where the paper's test does not", {
  withr::local_seed(1)
  for (count in c(8, 24)) {
    series <- rep(seq_len(count), rep_len(1:3, count))
    residuals <- function() {
      shared <- stats::rnorm(count)[series] + stats::rnorm(length(series))
      outer(shared, stats::runif(60, 0.5, 1.5)) + stats::rnorm(60 * length(series))
    }
    rejects <- replicate(250, {
      common <- residuals()
      null <- comparison_of(common + residuals(), common + residuals(), series)
      p_value <- function(unit) pairwise_tests(null, unit, resamples = 199, threads = 1)$p.value
      c(p_value("series"), p_value("target")) <= 0.05
    })
    expect_lte(sum(rejects[1, ]), stats::qbinom(0.995, 250, 0.05))
    expect_gt(mean(rejects[2, ]), 0.4)
  }
})

test_that("with too few series it says so, and claims nothing", {
  few <- comparison_of(matrix(9, 4, 30), matrix(1, 4, 30), 1:4)
  expect_message(test <- pairwise_tests(few), "4 series")
  expect_equal(c(test$p.value, test$conf.low, test$conf.high), c(1 / 8, -Inf, Inf))
  one <- comparison_of(matrix(9), matrix(1), 1)
  expect_equal(suppressMessages(pairwise_tests(one))$p.value, 1)
  expect_equal(pairwise_tests(one, "target")$p.value, NA_real_)
})

test_that("it says when the adjustment alone leaves no chance", {
  comparison$errors$squares <- comparison$errors$squares[1:7, , ]
  comparison$errors$pairs <- comparison$errors$pairs[1:7]
  expect_message(pairwise_tests(comparison), "no adjusted p-value can reach 0.05")
  expect_silent(pairwise_tests(comparison, adjust = "none"))
  expect_match(summary(comparison)$notes, "only 7 series", all = FALSE)
  expect_match(plot(comparison)$labels$caption, "only 7 series")
})

test_that("models can be chosen, and bad arguments are refused", {
  tests <- pairwise_tests(comparison, models = c("no_change", "forest_gold"), adjust = "none")
  expect_equal(c(tests$model, tests$versus), c("no_change", "forest_gold"))
  expect_gt(tests$conf.low, 0)
  expect_error(pairwise_tests(comparison, models = c("ensemble", "gold")), "forest_gold")
  expect_error(pairwise_tests(comparison, models = "ensemble"), "at least two")
  expect_error(pairwise_tests(comparison, unit = "gene"), "series")
  expect_error(pairwise_tests(tidy(comparison)), "compare_predictors")
})
