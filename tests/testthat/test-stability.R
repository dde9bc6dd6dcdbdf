study <- simulate_time_course(regulators = 24, targets = 40, seed = 2)
fit <- find_sets(study$data, study$regulators, study$targets[1:4], seed = 1)

test_that("planted sets recur, and twins show as stand-ins", {
  stability <- set_stability(fit, c("gene01", "gene02"), resamples = 6, seed = 1)
  single <- stability[stability$target == "gene01", ]
  twins <- stability[stability$target == "gene02", ]
  expect_identical(single$set_frequency, c(1, 1))
  expect_identical(single$closest, c(NA_character_, NA))
  expect_true(all(twins$regulator_frequency >= pmax(twins$set_frequency, 0.8)))
  expect_identical(twins$closest_set, 3L - twins$set)
  pairs <- lag_pairs(study$data)
  x <- t(study$expression[, pairs$from[!pairs$held_out]])
  expect_equal(twins$correlation, cor(x)[cbind(twins$regulator, twins$closest)])
  expect_gt(min(twins$correlation), 0.9)
  expect_identical(set_stability(fit, c("gene01", "gene02"), 6, seed = 1, threads = 1), stability)
})

test_that("sets of noise do not recur", {
  noise <- find_sets(study$data, study$regulators, "gene04", rule_published(), seed = 1)
  expect_lt(mean(set_stability(noise, resamples = 5, seed = 1)$set_frequency), 0.3)
  expect_error(suppressMessages(set_stability(fit, "gene04")), "None of the targets has a set")
})
