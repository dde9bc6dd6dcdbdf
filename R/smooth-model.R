# A Bayesian regression on slopes, bends and pairwise products. Each group of terms gets the prior
# that the data supports best, which removes the groups that do nothing.

# `x` has a column for each regulator. `current` holds the target's own levels, if there is a lag.
# Gives the `noise`, as a standard deviation, and two functions of new such matrices: `predict`, and
# the `variance` of that prediction.
fit_smooth_model <- function(x, current, y) {
  standardize_x <- standardizer(x)
  standardize_current <- standardizer(current)
  knots <- apply(standardize_x(x), 2, stats::quantile, c(0.1, 0.3, 0.5, 0.7, 0.9))
  terms_of <- function(x, current) {
    smooth_terms(standardize_x(x), standardize_current(current), knots)
  }
  terms <- terms_of(x, current)
  centre <- colMeans(terms)
  unit <- column_spread(matrix(y))
  posterior <- relevance_regression(
    sweep(terms, 2, centre), (y - mean(y)) / unit, attr(terms, "group")
  )
  list(
    noise = unit * posterior$noise,
    predict = function(x, current) {
      effect <- drop(terms_of(x, current) %*% posterior$mean) - sum(centre * posterior$mean)
      mean(y) + unit * effect
    },
    variance = function(x, current) {
      terms <- sweep(terms_of(x, current), 2, centre)
      unit^2 * rowSums((terms %*% posterior$covariance) * terms)
    }
  )
}

standardizer <- function(x) {
  centre <- colMeans(x)
  spread <- column_spread(x)
  function(x) (x - rep(centre, each = nrow(x))) / rep(spread, each = nrow(x))
}

# Standard deviations that are safe to divide by.
column_spread <- function(x) {
  spread <- sqrt(colMeans(sweep(x, 2, colMeans(x))^2))
  replace(spread, spread == 0, 1)
}

# A bend is a soft step at a knot, so it can saturate a response but not run away with it. Two
# outliers would, in a product, so they are clipped there.
smooth_terms <- function(x, current, knots) {
  bent <- as.vector(col(knots))
  both <- which(upper.tri(diag(ncol(x))), arr.ind = TRUE)
  tame <- pmin(pmax(x, -3), 3)
  plain <- cbind(current, x, tame[, both[, 1], drop = FALSE] * tame[, both[, 2], drop = FALSE])
  bends <- tanh(2 * (x[, bent, drop = FALSE] - rep(knots, each = nrow(x))))
  structure(unname(cbind(plain, bends)), group = c(seq_len(ncol(plain)), ncol(plain) + bent))
}

# Automatic relevance determination, by MacKay's fixed-point updates. `terms` and `y` are centred,
# and `y` has a variance of 1.
relevance_regression <- function(terms, y, group) {
  gram <- crossprod(terms)
  projection <- crossprod(terms, y)
  precision <- rep(10, ncol(terms))
  variance <- 0.5
  for (round in 1:40) {
    covariance <- chol2inv(chol(gram / variance + diag(precision, length(precision))))
    mean <- drop(covariance %*% projection) / variance
    used <- pmax(1 - precision * diag(covariance), 0)
    # The extra quarter switches off groups with only chance support.
    support <- rowsum(used, group) * 1.25 / (rowsum(mean^2, group) + 1e-300)
    precision <- pmin(pmax(support, 1e-2), 1e9)[group]
    variance <- max(sum((y - terms %*% mean)^2) / max(length(y) - 1 - sum(used), 1), 1e-6)
  }
  list(mean = mean, covariance = covariance, noise = sqrt(variance))
}
