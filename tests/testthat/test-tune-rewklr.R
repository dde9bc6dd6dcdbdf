ring <- withr::with_seed(1, matrix(rnorm(480), 240))
is_outside <- rowSums(ring^2) > 1.4

test_that("a weighted round equals a fit on the resampled rows", {
  tuning <- tune_rewklr(ring, is_outside, c(0.5, 2), c(0.3, 1), rounds = 1, tau = 0.2, seed = 8)
  counts <- with_own_seed(4, bootstrap_counts(as.numeric(is_outside)))
  rows <- rep(seq_along(counts), counts)
  for (i in 1:4) {
    fit <- rewklr(ring[rows, ], is_outside[rows], tuning$sigma[i], tuning$lambda[i], tau = 0.2)
    is_right <- (predict(fit, ring[counts == 0, ]) > 0.2) == is_outside[counts == 0]
    expect_equal(tuning$accuracy[i], mean(tapply(is_right, is_outside[counts == 0], mean)))
  }
})

test_that("tuning rejects kernels that are far too narrow or wide", {
  for (landmarks in c(40, Inf)) {
    tuning <- tune_rewklr(
      ring, is_outside, c(0.005, 1, 200), 0.1,
      rounds = 3, landmarks = landmarks, seed = 1
    )
    expect_equal(tuning$best, c(FALSE, TRUE, FALSE))
    expect_lt(tuning$accuracy[1], 0.65)
  }
  expect_error(tune_rewklr(ring, is_outside, sigma = -1), "positive numbers")
  expect_warning(tune_rewklr(ring, is_outside, 1, 1, 1, max_iterations = 1), "did not converge")
})

test_that("accuracy grows with rows and with components", {
  rows <- learning_curve(ring, is_outside, sizes = c(6, 170), seed = 1)
  expect_gt(diff(rows$accuracy[rows$set == "test"]), 0.1)
  expect_identical(learning_curve(ring, is_outside, sizes = c(6, 170), seed = 1), rows)
  axes <- component_curve(ring, is_outside, seed = 1)
  expect_equal(axes$components, c(1, 1, 2, 2))
  expect_gt(diff(axes$accuracy[axes$set == "test"]), 0.1)
  expect_error(learning_curve(ring, is_outside, sizes = 1000), "`sizes`")
})

test_that("the curves take a classifier", {
  classifier <- small_classifier()
  expect_gt(max(learning_curve(classifier, rounds = 1, seed = 1)$auroc), 0.9)
  expect_equal(nrow(component_curve(classifier, components = c(2, 36), rounds = 1)), 4)
})
