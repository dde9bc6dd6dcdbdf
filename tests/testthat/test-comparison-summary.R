study <- simulate_time_course(regulators = 20, targets = 12, seed = 1)
comparison <- compare_quietly(study, rule = rule_validated(learner_ridge()))

test_that("means are taken over targets that have every model of their group", {
  models <- summary(comparison)$models
  rmse <- rmse_table(comparison)
  expect_equal(unique(models$targets)[1], "all")
  for (group in split(models, models$targets)) {
    shared <- stats::na.omit(rmse[, group$model])
    expect_equal(group$rmse, unname(colMeans(shared)))
    expect_equal(group$std.error, unname(apply(shared, 2, stats::sd)) / sqrt(nrow(shared)))
    expect_true(group$best[which.min(group$rmse)])
  }
})

test_that("the planted regulators are among the best, and the controls are not", {
  models <- summary(comparison)$models
  best <- models$model[models$best & models$targets == "with gold and sets"]
  expect_true(all(c("forest_gold", "ridge_gold") %in% best))
  expect_false(any(c("no_change", "own_history", "forest_random") %in% best))
})

test_that("it gives the improvement and the sizes", {
  overview <- summary(comparison)
  rmse <- rmse_table(comparison)
  gains <- 1 - rmse[, "forest_all"] / rmse[, "forest_gold"]
  expect_equal(overview$improvement, mean(gains, na.rm = TRUE))
  sets <- tidy(comparison$fit, "sets")
  expect_equal(
    overview$sizes$median,
    c(2, stats::median(sets$size[sets$set == 1]), stats::median(table(sets$target)))
  )
  expect_output(print(overview), "forest_gold +[0-9.]+ \\*")
  expect_output(print(comparison), "Targets with gold regulators: 9")
})
