study <- simulate_time_course(regulators = 20, targets = 12, seed = 1)
rule <- rule_validated(learner_ridge())
comparison <- compare_quietly(study, rule = rule)

test_that("the plots show the tables' numbers", {
  models <- summary(comparison)$models
  errors <- ggplot2::autoplot(comparison)
  expect_equal(ggplot2::layer_data(errors, 1)$x, models$rmse)
  expect_equal(ggplot2::layer_data(errors, 2)$label == "*", models$best)

  sizes <- ggplot2::autoplot(comparison, "sizes")$data
  expect_equal(sizes$Freq[sizes$source == "gold" & sizes$size %in% c("0", "2-3")], c(3, 9))
  sets <- ggplot2::layer_data(ggplot2::autoplot(comparison, "sets"))
  expect_equal(sum((as.numeric(sets$x) - 1) * sets$count), nrow(tidy(comparison$fit, "sets")))
  tests <- ggplot2::autoplot(comparison, "tests")$data
  expect_equal(tests$estimate, pairwise_tests(comparison)$estimate)
  expect_error(plot(comparison, "bars"), "errors")
})

test_that("long-tailed counts go into widening bins", {
  bins <- regsets:::widening_bins(c(0, 4, 5, 9, 20), c(0:5, 10, 20, 50))
  expect_equal(as.character(bins), c("0", "4", "5-9", "5-9", "20-49"))
  expect_equal(levels(bins), c(0:4, "5-9", "10-19", "20-49"))
})

test_that("every plot draws, even for one target with no set", {
  withr::local_pdf(NULL)
  gold <- data.frame(regulator = "TF01", target = "gene04")
  lone <- compare_quietly(study, gold = gold, targets = "gene04", rule = rule)
  expect_equal(tidy(lone, "targets")$n_sets, 0)
  for (type in c("errors", "sizes", "sets", "tests")) {
    expect_silent(print(plot(comparison, type)))
    expect_silent(print(plot(lone, type, unit = "target")))
  }
})

test_that("the batch plot shows the summary's means", {
  withr::local_pdf(NULL)
  tc <- time_course(study$expression, study$samples, batch = "condition", normalize = "none")
  batches <- compare_batches(tc, study$regulators, study$targets, rule, seed = 1)
  means <- summary(batches)[c("rmse_pooled", "rmse_by_batch")]
  expect_equal(print(plot(batches))$data$rmse, c(t(means)))
})
