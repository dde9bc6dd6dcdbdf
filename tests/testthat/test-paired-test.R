test_that("small samples get the exact p-value, ties and zeros included", {
  withr::local_seed(1)
  for (n in c(2, 3, 5, 8, 11, 13)) {
    tenths <- sample(-6:9, n, replace = TRUE)
    y <- round(stats::runif(n, 0, 50), 1)
    signs <- as.matrix(expand.grid(rep(list(c(-1, 1)), n)))
    test <- paired_test(y + tenths / 10, y, resamples = 100)
    expect_equal(test$p.value, mean(abs(signs %*% tenths) >= abs(sum(tenths))))
    expect_match(test$method, "exact")
  }
})

test_that("the p-value is never 0, and is 1 for equal vectors", {
  expect_equal(paired_test(1:200, rep(0, 200), resamples = 999)$p.value, 1 / 1000)
  same <- paired_test(1:40, 1:40)
  expect_equal(c(same$p.value, same$conf.int), c(1, 0, 0))
  expect_equal(c(paired_test(1:40 + 0.1, 1:40)$conf.int), c(0.1, 0.1))
})

test_that("it agrees with coin and boot on the published errors", {
  skip_if_not_installed("coin")
  skip_if_not_installed("boot")
  withr::local_seed(1)
  cases <- list(
    c("yeast", "forest_all", "forest_top"), c("bsubtilis", "forest_all", "ensemble"),
    c("arabidopsis", "forest_all", "ensemble"), c("mouse", "ridge_all", "forest_minimal")
  )
  for (case in cases) {
    errors <- read_published_errors(case[1])[case[2:3]]
    test <- paired_test(errors[[1]], errors[[2]])
    long <- data.frame(utils::stack(errors), target = factor(rownames(errors)))
    draws <- coin::approximate(10000)
    p <- c(coin::pvalue(coin::symmetry_test(values ~ ind | target, long, distribution = draws)))
    expect_lt(abs(test$p.value - p), 4 * sqrt(2 * p * (1 - p) / 10000) + 3e-4)

    differences <- errors[[1]] - errors[[2]]
    means <- boot::boot(differences, function(x, rows) mean(x[rows]), 4000)
    # Symmetric influence values turn BCa's acceleration off.
    limits <- boot::boot.ci(means, type = "bca", L = c(-1, 1))$bca[4:5]
    expect_lt(max(abs(test$conf.int - limits)), 0.25 * stats::sd(means$t))
  }
})

test_that("the interval is corrected for a skewed bootstrap", {
  skip_if_not_installed("boot")
  withr::local_seed(1)
  x <- exp(seq(0, 7, length.out = 12))
  means <- boot::boot(x, function(x, rows) mean(x[rows]), 40000)
  limits <- boot::boot.ci(means, 0.8, type = c("bca", "perc"), L = c(-1, 1))
  ours <- paired_test(x, 0 * x, resamples = 2e5, conf_level = 0.8)$conf.int
  expect_lt(sum(abs(ours - limits$bca[4:5])), sum(abs(ours - limits$percent[4:5])) / 3)
})

test_that("the seed decides the result, and threads do not", {
  x <- sin(1:70)
  y <- cos(1:70)
  first <- paired_test(x, y, seed = 5, threads = 1)
  expect_s3_class(first, "htest")
  expect_identical(paired_test(x, y, seed = 5, threads = 2), first)
  expect_false(identical(paired_test(x, y, seed = 6)$conf.int, first$conf.int))
  expect_identical(withr::with_seed(1, paired_test(x, y)), withr::with_seed(1, paired_test(x, y)))
})

test_that("incomplete pairs are left out, and bad input is refused", {
  test <- paired_test(c(3, NA, 5, 9), c(1, 2, NA, 3))
  expect_equal(unname(c(test$parameter, test$estimate)), c(2, 4))
  expect_error(paired_test(1:3, 1:4), "one length")
  expect_error(paired_test(letters, 1:26), "numeric vector")
  expect_error(paired_test(c(1, Inf, 2), c(1, Inf, 3)), "finite")
  expect_error(paired_test(c(1, NA), 1:2), "two complete pairs")
  expect_error(paired_test(c(a = 1, b = 2), c(b = 1, a = 2)), "different orders")
  expect_error(paired_test(1:3, 3:1, conf_level = 95), "conf_level")
  expect_error(paired_test(1:3, 3:1, resamples = 0), "resamples")
})
