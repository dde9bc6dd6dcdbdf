study <- simulate_time_course(regulators = 30, targets = 8, seed = 1)
fit <- find_sets(study$data, study$regulators, study$targets, seed = 1)

test_that("the summary agrees with the table of targets", {
  overview <- summary(fit)
  table <- tidy(fit, "targets")
  expect_identical(overview$grades$targets, sum(table$evidence %in% "specific"))
  expect_identical(overview$without_sets$targets, sum(table$status == "not predictable"))
  ensemble <- overview$forecasts[overview$forecasts$model == "ensemble", ]
  expect_equal(ensemble$rmse, mean(table$rmse_ensemble, na.rm = TRUE))
  wins <- table$rmse_ensemble < table$rmse_no_change
  expect_equal(ensemble$beats_no_change, mean(wins, na.rm = TRUE))
})

test_that("fits, rules and learners print briefly", {
  local_reproducible_output(width = 100)
  expect_snapshot(fit)
  hide_errors <- function(lines) gsub("[0-9]\\.[0-9]+|[0-9]+%", "#", lines)
  expect_snapshot(summary(fit), transform = hide_errors)
  expect_snapshot(list(rule_validated(), rule_published(learner_ridge()), linear_learner()))
})
