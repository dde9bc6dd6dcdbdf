study <- simulate_time_course(regulators = 6, targets = 200, seed = 1)

test_that("the estimate scales a sample up to all targets", {
  spent <- system.time(
    estimate <- estimate_runtime(study$data, study$regulators, seed = 1, budget = 1e-6, threads = 1)
  )
  expect_identical(c(estimate$targets, estimate$sampled), c(206L, 4L))
  expect_gt(estimate$seconds, 0)
  expect_gt(estimate$cpu_seconds, 0)
  expect_lte(estimate$seconds, spent[["elapsed"]] * 206 / 4)
})

test_that("a small run is timed whole, and the user's generator is left alone", {
  withr::local_seed(1)
  before <- .Random.seed
  targets <- study$targets[1:9]
  estimate <- estimate_runtime(study$data, study$regulators, targets, seed = 1, budget = 1e6)
  expect_identical(estimate$sampled, 9L)
  expect_identical(.Random.seed, before)
  expect_error(estimate_runtime(study$data, study$regulators, budget = 0), "`budget` must be")
})
