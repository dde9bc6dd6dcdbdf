test_that("the smooth model follows slopes, products and saturation to the ends of the range", {
  withr::local_seed(1)
  shapes <- list(
    function(x) x[, 1] - x[, 2], function(x) x[, 1] * x[, 2], function(x) 2 * tanh(2 * x[, 1])
  )
  for (shape in shapes) {
    x <- matrix(stats::rnorm(600), 200)
    model <- fit_smooth_model(x, x[, 0], shape(x) + stats::rnorm(200, sd = 0.2))
    corners <- as.matrix(expand.grid(c(-2, 2), c(-2, 2), c(-2, 2)))
    expect_lt(max(abs(model$predict(corners, corners[, 0]) - shape(corners))), 0.4)
    expect_equal(model$noise, 0.2, tolerance = 0.2)
  }
})

test_that("it copes with few pairs, copies and constant columns", {
  withr::local_seed(2)
  x <- matrix(stats::rnorm(24), 4)
  x <- cbind(x, x[, 1], 1)
  model <- fit_smooth_model(x, x[, 7:8], x[, 1])
  expect_equal(model$predict(x, x[, 7:8]), x[, 1], tolerance = 0.05)
  expect_true(all(model$variance(x, x[, 7:8]) >= 0))
})
