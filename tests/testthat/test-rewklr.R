gaussian_kernel <- function(x, landmarks, sigma) {
  apply(landmarks, 1, function(point) exp(-colSums((t(x) - point)^2) / (2 * sigma^2)))
}

case_weights <- function(y, tau) {
  ifelse(y == 1, tau / mean(y), (1 - tau) / (1 - mean(y)))
}

test_that("an exact fit meets the optimality conditions", {
  withr::local_seed(1)
  for (round in 1:12) {
    y <- rep(0:1, sample(5:120, 2))
    x <- shifted_cases(y, sample(6, 1), shift = sample(c(0, 1, 8), 1)) + sample(c(0, 1e6), 1)
    x[2, ] <- x[length(y), ]
    tau <- sample(c(0.001, 0.05, 0.5), 1)
    lambda <- 10^runif(1, -4, 1)
    fit <- rewklr(x, y, runif(1, 0.3, 4), lambda, tau, bias_correction = FALSE)
    alpha <- coef(fit)[-1]
    p <- drop(plogis(coef(fit)[1] + gaussian_kernel(x, x, fit$sigma) %*% alpha))
    expect_true(fit$converged)
    expect_lt(max(abs(lambda * alpha - case_weights(y, tau) * (y - p)), abs(sum(alpha))), 1e-6)
    expect_equal(predict(fit, x), p, tolerance = 1e-8)
    expect_equal(predict(fit), p, tolerance = 1e-8)
  }
})

test_that("both bases subtract King and Zeng's bias from the penalised optimum", {
  withr::local_seed(2)
  y <- rep(0:1, c(50, 30))
  x <- shifted_cases(y)
  w <- case_weights(y, 0.1)
  for (landmarks in c(15, 80)) {
    fit_with <- function(...) rewklr(x, y, 0.8, 0.3, 0.1, ..., landmarks = landmarks, seed = 1)
    plain <- fit_with(bias_correction = FALSE)
    design <- cbind(1, gaussian_kernel(x, plain$landmarks, 0.8))
    penalty <- 0.3 * rbind(0, cbind(0, design[plain$rows, -1]))
    p <- plogis(drop(design %*% coef(plain)))
    expect_lt(max(abs(crossprod(design, w * (y - p)) - penalty %*% coef(plain))), 1e-6)
    inverse <- solve(crossprod(design, w * p * (1 - p) * design) + penalty)
    xi <- rowSums(design %*% inverse * design) * ((1 + w[80]) * p - w[80]) / 2
    bias <- drop(inverse %*% crossprod(design, w * p * (1 - p) * xi))
    expect_equal(coef(fit_with(bias_correction = TRUE)), coef(plain) - bias, tolerance = 1e-4)
  }
})

test_that("a case-control sample predicts the population's rate, better with the correction", {
  withr::local_seed(3)
  population <- shifted_cases(rep(0:1, c(19600, 400)))
  y <- rep(0:1, each = 300)
  rates <- replicate(12, {
    x <- shifted_cases(y)
    fits <- lapply(c(FALSE, TRUE), \(fix) rewklr(x, y, tau = 0.02, bias_correction = fix))
    vapply(fits, function(fit) mean(predict(fit, population, threads = 1)), 0)
  })
  errors <- abs(rowMeans(rates) / 0.02 - 1)
  expect_lt(errors[2], 0.15)
  expect_lt(errors[2], errors[1])
})

test_that("the correction does not turn nearly separable classes round", {
  withr::local_seed(4)
  y <- rep(0:1, each = 100)
  x <- shifted_cases(y, 10, 0.7)
  fresh <- shifted_cases(y, 10, 0.7)
  for (landmarks in c(100, Inf)) {
    fit <- rewklr(x, y, lambda = 0.001, landmarks = landmarks)
    expect_gt(mean(predict(fit, x, "class") == y), 0.95)
    expect_gt(mean(predict(fit, fresh, "class") == y), 0.75)
  }
})

test_that("large inputs get landmarks, which agree with the exact fit", {
  withr::local_seed(5)
  y <- rep(0:1, 1001)
  x <- shifted_cases(y, 8, 0.4)
  fit <- rewklr(x, y, bias_correction = FALSE)
  exact <- rewklr(x, y, bias_correction = FALSE, landmarks = Inf)
  expect_length(coef(fit), 501)
  expect_gt(cor(predict(fit, x), predict(exact, x), method = "spearman"), 0.995)
})

test_that("scores agree across threads and instruction sets, even far from the data", {
  withr::local_seed(6)
  y <- rep(0:1, 41)
  fit <- rewklr(shifted_cases(y), y)
  x <- shifted_cases(numeric(2003)) * c(1e90, 1e3, 30, rep(1, 2000))
  expected <- drop(coef(fit)[1] + gaussian_kernel(x, fit$landmarks, fit$sigma) %*% coef(fit)[-1])
  expect_equal(predict(fit, x, "link", threads = 1), expected, tolerance = 1e-11)
  expect_equal(cpp_kernel_sum(fit, x, FALSE, 1), expected, tolerance = 1e-11)
  expect_identical(predict(fit, x, threads = 2), predict(fit, x, threads = 1))
  expect_equal(predict(fit, x[0, ]), numeric())
})

test_that("data frames are matched by name, and a factor's second level is the event", {
  cars <- mtcars[c("wt", "drat")]
  fit <- rewklr(cars, factor(mtcars$am, labels = c("automatic", "manual")))
  expect_equal(predict(fit, mtcars), predict(rewklr(as.matrix(cars), mtcars$am)))
  expect_error(predict(fit, mtcars["wt"]), "no column \"drat\"")
  expect_error(predict(fit, matrix(1)), "1 column, but the model has 2")
  expect_output(print(fit), "32 rows \\(13 events\\).*Exact.*Converged")
})

test_that("bad input is named, and a fit that stopped early says so", {
  y <- rep(0:1, 10)
  x <- withr::with_seed(1, shifted_cases(y))
  expect_warning(fit <- rewklr(x, y, max_iterations = 1), "did not converge")
  expect_output(print(fit), "NOT converge")
  expect_error(rewklr(x, 0 * y), "only one class")
  expect_error(rewklr(x, y + 1), "0 and 1")
  expect_error(rewklr(x, y[-1]), "19 values")
  expect_error(rewklr(replace(x, 23, NA), y), "row 3, column 2")
  expect_error(rewklr(0 * x, y), "alike")
  expect_error(rewklr(x, y, tau = 1), "`tau`")
  expect_error(rewklr(1:60000, rep(0:1, 30000), landmarks = Inf), "exact fit.*86 GB")
})
