linear_learner <- learner_custom(
  fit = function(x, y) stats::lm.fit(cbind(1, x), y)$coefficients,
  predict = function(model, x) cbind(1, x) %*% model,
  importance = function(model) abs(model[-1])
)

held_out_pairs <- function(fit) lag_pairs(fit$data)[lag_pairs(fit$data)$held_out, ]

# One RMSE for each run of rows, a row for each held-out pair.
rmse_of <- function(table, fit) {
  sqrt(colMeans(matrix(table$prediction - table$observed, nrow(held_out_pairs(fit)))^2))
}

expect_reproduces <- function(fit, raw) {
  targets <- tidy(fit, "targets")
  testthat::expect_gt(nrow(fit$sets), 0)
  testthat::expect_identical(rmse_of(predict(fit, by = "set"), fit), tidy(fit, "sets")$rmse)
  testthat::expect_identical(rmse_of(predict(fit), fit), targets$rmse_ensemble[targets$n_sets > 0])

  some <- sample(held_out_pairs(fit)$from, 5)
  given <- predict(fit, raw[sample(nrow(raw)), some])
  own <- predict(fit)
  own <- own[match(paste(given$target, given$sample), paste(own$target, own$sample)), names(given)]
  testthat::expect_identical(given, own)
}

test_that("held-out predictions reproduce the RMSEs, for every rule and learner", {
  withr::local_seed(1)
  x <- toy_study()$expression
  expect_reproduces(toy_fit(), x)
  expect_reproduces(looped_fit(), x)
  expect_reproduces(fit_toy(rule_validated(learner_ridge())), x)
  expect_reproduces(fit_toy(rule_published(learner_ridge())), x)
  expect_reproduces(fit_toy(rule_validated(linear_learner), targets = c("gene01", "gene02")), x)
})

test_that("new data gets the training normalisation", {
  withr::local_seed(2)
  study <- toy_study()
  counts <- round(200 * 2^(study$expression / 3))
  for (normalize in c("log_cpm", "zscore")) {
    fit <- fit_toy(data = time_course(counts, study$samples, normalize = normalize))
    expect_reproduces(fit, counts)
    deeper <- cbind(a = counts[, 5], b = 3 * counts[, 5])
    predictions <- matrix(predict(fit, deeper)$prediction, 2)
    expect_equal(predictions[1, ], predictions[2, ])
    # A time course is taken raw, however it was normalised itself.
    other <- time_course(counts, study$samples, normalize = "none")
    expect_identical(predict(fit, other), predict(fit, counts))
  }
  path <- withr::local_tempfile(fileext = ".tsv")
  utils::write.table(counts, path, sep = "\t", col.names = NA)
  expect_identical(suppressMessages(predict(fit, path)), predict(fit, counts))
})

test_that("a steady state predicts a sample from its own regulators", {
  withr::local_seed(3)
  x <- toy_study()$expression
  x["gene01", ] <- x["TF10", ] - x["TF11", ] + stats::rnorm(ncol(x), sd = 0.2)
  fit <- fit_toy(data = steady_state(x, toy_study()$samples, normalize = "none"))
  expect_reproduces(fit, x)
  expect_identical(predict(fit, x[toy_study()$regulators, ]), predict(fit, x))
  expect_error(predict(fit, steps = 2), "no next step")
  expect_s3_class(ggplot2::ggplot_build(plot(fit, type = "time")), "ggplot_built")
  plan <- optimize_expression(fit, "gene01", 1, evidence = "any")
  expect_equal(diff(plan$level[match(c("TF11", "TF10"), plan$regulator)]), 1, tolerance = 0.1)
})

test_that("a saved fit predicts the same in a new session, on any number of threads", {
  path <- withr::local_tempfile(fileext = ".rds")
  saveRDS(toy_fit(), path)
  again <- callr::r(function(path) {
    loadNamespace("regsets")
    stats::predict(readRDS(path), by = "set", threads = 2)
  }, list(path))
  expect_identical(again, predict(toy_fit(), by = "set", threads = 1))
})

test_that("replicates are a time course's own, and a stranger stands alone", {
  fit <- toy_fit()
  study <- toy_study()
  x <- study$expression
  renamed <- x
  colnames(renamed) <- study$samples$sample <- paste0("new_", colnames(x))
  course <- predict(fit, time_course(renamed, study$samples, normalize = "none"))
  expect_equal(course$prediction, predict(fit, x)$prediction)

  alone <- predict(fit, renamed)
  expect_false(isTRUE(all.equal(alone$prediction, course$prediction)))
  seventh <- alone$prediction[alone$sample == colnames(renamed)[7]]
  expect_identical(predict(fit, x[, 7])$prediction, seventh)
  # The name of one of the fit's samples is not enough.
  swapped <- x[, 7:8]
  colnames(swapped) <- rev(colnames(swapped))
  expect_identical(predict(fit, swapped)$prediction, predict(fit, renamed[, 7:8])$prediction)
})

test_that("a forecast of several steps feeds its predictions back in", {
  fit <- looped_fit()
  state <- toy_study()$expression[, 4]
  forecast <- predict(fit, state, steps = 3)
  expect_identical(
    predict(fit, state, steps = 3, targets = "gene03"), forecast[forecast$target == "gene03", ]
  )
  for (step in 1:3) {
    following <- predict(fit, state)
    expect_equal(forecast$prediction[forecast$step == step], following$prediction)
    state[following$target] <- following$prediction
  }
  expect_message(forecast <- predict(toy_fit(), steps = 2), "at the first level")
  expect_identical(forecast$prediction[forecast$step == 1], predict(toy_fit())$prediction)
})

test_that("bad input is named", {
  fit <- toy_fit()
  x <- toy_study()$expression
  needed <- tidy(fit)$regulator[1]
  expect_error(predict(fit, x[rownames(x) != needed, ]), needed)
  expect_error(predict(fit, t(x)), "transposed")
  x[needed, 2] <- NA
  expect_error(predict(fit, x), needed)
  expect_error(predict(fit, by = "gene"), "by")
  study <- toy_study()
  unsplit <- time_course(study$expression, study$samples, normalize = "none", hold_out = "none")
  expect_error(predict(fit_toy(data = unsplit, targets = "gene01")), "newdata")
  expect_identical(predict(empty_fit()), predict(fit)[0, ])
})
