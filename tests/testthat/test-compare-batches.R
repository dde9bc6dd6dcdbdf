study <- simulate_time_course(regulators = 12, targets = 6, seed = 1)
ridge_rule <- rule_published(learner_ridge())

with_batches <- function(batch, x = study$expression, keep = TRUE) {
  samples <- cbind(study$samples, batch = batch)[keep, ]
  time_course(x[, samples$sample], samples, normalize = "none")
}

batch_errors <- function(tc, ...) {
  compare_batches(tc, study$regulators, study$targets, ..., seed = 1)
}

test_that("both models are scored on each batch's held-out pairs", {
  tc <- with_batches(study$samples$condition)
  batches <- batch_errors(tc, ridge_rule)
  errors <- tidy(batches)
  pairs <- lag_pairs(tc)
  expected <- mapply(function(batch, target, model) {
    used <- pairs[pairs$batch == batch | (model == "pooled" & !pairs$held_out), ]
    root_mean_square(reference_ridge(study$expression, used, target, study$regulators)$residuals)
  }, errors$batch, errors$target, errors$model, USE.NAMES = FALSE)
  expect_equal(nrow(errors), 4 * 6 * 2)
  expect_equal(errors$rmse, expected)
  expect_equal(summary(batches)$estimate[1], mean(expected[1:12] * c(1, -1)) * 2)
})

test_that("the models are those of find_sets() on all the data, and on one batch", {
  batch <- ifelse(study$samples$condition %in% c("c1", "c2"), "{early}", "late")
  mean_error <- function(tc, rule) {
    fit <- suppressMessages(find_sets(tc, study$regulators, study$targets, rule, seed = 1))
    mean(tidy(fit, "targets")$rmse_all)
  }
  for (rule in list(rule_validated(learner_forest(20)), rule_published(learner_forest(20)))) {
    overview <- summary(batch_errors(with_batches(batch), rule))
    expect_equal(overview$batch, c("late", "{early}", NA))
    expect_equal(overview$rmse_pooled[3], mean_error(with_batches(batch), rule))
    late <- with_batches(batch, keep = batch == "late")
    expect_equal(overview$rmse_by_batch[1], mean_error(late, rule))
  }
})

test_that("it tells a batch that follows other laws from one that does not", {
  batch <- study$samples$condition %in% c("c1", "c2")
  expect_lt(summary(batch_errors(with_batches(study$samples$condition)))$conf.high[5], 0)
  x <- study$expression
  x[study$targets, batch] <- -x[study$targets, batch]
  expect_gt(summary(batch_errors(with_batches(batch, x)))$conf.low[3], 0)
})

test_that("a target that is constant in one batch is still scored there", {
  x <- study$expression
  x["gene1", study$samples$condition == "c1"] <- 2
  x["gene2", ] <- 0
  batches <- batch_errors(with_batches(study$samples$condition, x))
  errors <- tidy(batches)
  expect_equal(errors$rmse[2], 0)
  expect_equal(is.na(errors$rmse), errors$target == "gene2")
  expect_output(print(batches), "of 4 scored batches")
})

test_that("batches that cannot be scored are reported", {
  samples <- study$samples
  batch <- ifelse(samples$time < 60, "first day", samples$condition)
  expect_message(batches <- batch_errors(with_batches(batch), ridge_rule), "first day")
  expect_equal(unique(tidy(batches)$batch), paste0("c", 1:4))
  expect_error(batch_errors(study$data), "two batches")
  expect_error(batch_errors(with_batches(samples$time > 210)), "No batch has both")
})
