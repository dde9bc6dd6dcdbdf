test_that("targets follow the model that `truth` states", {
  study <- simulate_time_course(times = 40, seed = 1)
  pairs <- lag_pairs(study$data)
  now <- study$expression[, pairs$from]
  for (i in 1:3) {
    truth <- study$truth[i, ]
    model <- lm(
      study$expression[truth$target, pairs$to] ~
        now[truth$target, ] + now[truth$first, ] * now[truth$second, ]
    )
    effects <- c(0, 0.5, truth$first_effect, truth$second_effect, truth$product_effect)
    expect_lt(max(abs(coef(model) - effects)), 0.08)
    expect_equal(sigma(model), 0.4, tolerance = 0.1)
  }
})

test_that("a seed gives the same study, and leaves R's generator alone", {
  withr::local_seed(1)
  before <- .Random.seed
  expect_identical(simulate_time_course(seed = 5), simulate_time_course(seed = 5))
  expect_identical(.Random.seed, before)
  expect_error(simulate_time_course(kinds = "triple"), "`kinds`")
})
