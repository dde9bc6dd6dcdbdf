expect_plain_moments <- function(x, pairs, order, standardize) {
  found <- pair_moments(x, pairs, order, standardize, threads = 2)
  if (standardize) x <- t(scale(t(x))) * sqrt(ncol(x) / (ncol(x) - 1))
  errors <- outer(0:order, 0:order, Vectorize(function(n, m) {
    terms <- x[pairs$regulator, , drop = FALSE]^n * x[pairs$target, , drop = FALSE]^m
    max(abs(found[, paste0("m", n, "_", m)] - rowMeans(terms)) / rowMeans(abs(terms)))
  }))
  testthat::expect_lt(max(errors), 1e-10)
  testthat::expect_equal(dim(found), c(nrow(pairs), (order + 1)^2))
}

test_that("moments equal plain R, for few pairs and for grids of several tiles", {
  withr::local_seed(1)
  x <- matrix(rexp(300 * 9)^2 + 5, 300, dimnames = list(paste0("g", 1:300), NULL))
  grid <- expand.grid(regulator = rownames(x), target = rownames(x), stringsAsFactors = FALSE)
  scattered <- grid[sample(nrow(grid), 400, replace = TRUE), ]
  expect_plain_moments(x, scattered, 6, TRUE)
  expect_plain_moments(x, scattered, 6, FALSE)
  expect_plain_moments(x, grid[1, ], 1, FALSE)
  expect_plain_moments(x, grid[sample(nrow(grid), 20000), ], 3, TRUE)
})

test_that("pairs and counts may come in several forms", {
  x <- rbind(a = c(1L, 5L, 2L), b = c(4L, 4L, 9L))
  expected <- pair_moments(x + 0, data.frame(target = "b", regulator = "a"), standardize = FALSE)
  expect_equal(pair_moments(x, cbind("a", "b"), standardize = FALSE), expected)
  expect_equal(colnames(expected)[c(1, 2, 49)], c("m0_0", "m0_1", "m6_6"))
})

test_that("moments that do not exist are an error", {
  x <- rbind(a = c(1, 5, 2), flat = 0.1, huge = c(1e40, 0, 1))
  expect_error(pair_moments(x, cbind("a", "flat")), "Constant.*flat")
  expect_error(pair_moments(x, cbind("a", "{b}")), "lacks 1 gene.*\\{b\\}")
  expect_error(pair_moments(x, cbind("a", "huge"), standardize = FALSE), "too large")
  expect_error(pair_moments(replace(x, 1, NA), cbind("a", "huge")), "missing")
})

test_that("arrays are divided by their mean on the linear scale", {
  x <- cbind(s1 = c(a = 100, b = 300), s2 = c(50, 50))
  expected <- cbind(s1 = c(a = 0.5, b = 1.5), s2 = 1)
  expect_equal(normalize_arrays(x), expected)
  expect_message(expect_equal(normalize_arrays(log2(x)), expected), "logarithms")
  expect_error(normalize_arrays(cbind(x, empty = 0)), "empty")
})
