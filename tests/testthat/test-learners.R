# Over all nodes: the largest shortfall of a split's gain from the best, as a share of the node's
# sum of squares, and whether thresholds, leaves and importances are what they should be.
audit_forest <- function(x, y, min_leaf, trees = 2) {
  model <- inspect_model(learner_forest(trees, mtry = identity, min_leaf = min_leaf), x, y)
  nodes <- model$trees
  shortfall <- 0
  faults <- character()
  importance <- numeric(ncol(x))
  visit <- function(node, rows, weights, goes_left) {
    gains <- apply(x[rows, , drop = FALSE], 2, best_gain, y[rows], weights, min_leaf)
    if (is.null(goes_left)) {
      if (length(unique(y[rows])) > 1 && !all(is.na(gains))) faults <<- c(faults, "early leaf")
      mean <- stats::weighted.mean(y[rows], weights)
      if (!isTRUE(all.equal(nodes$value[node], mean))) faults <<- c(faults, "leaf value")
      return()
    }
    values <- x[rows, nodes$column[node]]
    middle <- (max(values[goes_left]) + min(values[!goes_left])) / 2
    if (!isTRUE(all.equal(nodes$value[node], middle))) faults <<- c(faults, "threshold")
    if (min(sum(goes_left), sum(!goes_left)) < min_leaf) faults <<- c(faults, "small leaf")
    total <- weighted_squares(y[rows], weights)
    gain <- total - weighted_squares(y[rows][goes_left], weights[goes_left]) -
      weighted_squares(y[rows][!goes_left], weights[!goes_left])
    shortfall <<- max(shortfall, (max(gains, na.rm = TRUE) - gain) / total)
    importance[nodes$column[node]] <<- importance[nodes$column[node]] + gain / nrow(x) / trees
  }
  for (tree in seq_len(trees)) walk_tree(nodes, tree, x, visit)
  if (!isTRUE(all.equal(model$importance, importance, tolerance = 1e-3))) faults <- "importance"
  list(shortfall = shortfall, faults = faults)
}

test_that("splits equal those of an exhaustive search, up to near-ties", {
  withr::local_seed(1)
  responses <- list(
    plain = function(x) x[, 1] + x[, 2] + rnorm(nrow(x)),
    tied = function(x) round(x[, 1] + rnorm(nrow(x))) / 3,
    outlier = function(x) replace(x[, 1] + rnorm(nrow(x)), 2, 1e9),
    offset = function(x) 1e6 + x[, 1]
  )
  for (rows in c(4, 5, 9, 17, 26, 40, 138)) {
    for (response in responses) {
      x <- awkward_matrix(rows, sample(5:19, 1))
      audit <- audit_forest(x, response(x), min_leaf = sample(c(1, 1, 3), 1))
      expect_lt(audit$shortfall, 1e-3)
      expect_identical(audit$faults, character())
    }
  }
})

test_that("splits are also right on either side of the wide keys, and for 5,000 pairs", {
  withr::local_seed(2)
  for (rows in c(1024, 1025, 5000)) {
    x <- awkward_matrix(rows, 5)
    y <- replace(x[, 1] * x[, 2] + rnorm(rows), 1:3, c(1e9, 50, -50))
    audit <- audit_forest(x, y, min_leaf = if (rows == 5000) 4 else 1, trees = 1)
    expect_lt(audit$shortfall, 1e-3)
    expect_identical(audit$faults, character())
  }
})

test_that("a node's candidates are a fair sample, and it takes the best of them", {
  withr::local_seed(3)
  x <- matrix(rnorm(60 * 20), 60)
  y <- rnorm(60)
  for (mtry in c(1, 3, 10)) {
    nodes <- inspect_model(learner_forest(300, mtry, min_leaf = 20), x, y)$trees
    ranks <- NULL
    for (tree in 1:300) {
      walk_tree(nodes, tree, x, function(node, rows, weights, goes_left) {
        if (is.null(goes_left)) {
          return()
        }
        gains <- apply(x[rows, ], 2, best_gain, y[rows], weights, 20)
        ranks <<- c(ranks, rank(-gains)[nodes$column[node]])
      })
    }
    # The best of m drawn from p has an expected rank of (p + 1) / (m + 1).
    expect_lt(abs(mean(ranks) - 21 / (mtry + 1)), 4 * sd(ranks) / sqrt(length(ranks)))
  }
})

test_that("a node looks further when its candidates are constant", {
  x <- cbind(matrix(1, 30, 40), 1:30)
  model <- inspect_model(learner_forest(20, mtry = 1), x, as.numeric(1:30))
  expect_identical(which(model$importance > 0), 41L)
  expect_identical(sum(is.na(model$trees$left)), sum(model$trees$weights > 0))
})

test_that("predictions are the means of the trees, and out-of-bag ones use only unseen pairs", {
  withr::local_seed(4)
  x <- awkward_matrix(40, 6)
  new_x <- awkward_matrix(7, 6)
  model <- inspect_model(learner_forest(30), x, rnorm(40), new_x)
  weights <- matrix(model$trees$weights, 40)
  votes <- tree_predictions(model$trees, x)
  expect_identical(colSums(weights), rep(40, 30))
  expect_equal(model$predictions, rowMeans(tree_predictions(model$trees, new_x)))
  expect_equal(model$fitted, rowMeans(votes))
  expect_equal(model$unseen, rowSums(votes * (weights == 0)) / rowSums(weights == 0))
})

test_that("the forest predicts and ranks as ranger does", {
  skip_if_not_installed("ranger")
  withr::local_seed(5)
  x <- matrix(rnorm(120 * 50), 120, dimnames = list(NULL, 1:50))
  y <- 2 * x[, 1] + x[, 2]^2 + x[, 3] + rnorm(120)
  ours <- inspect_model(learner_forest(2000), x, y)
  theirs <- ranger::ranger(
    x = x, y = y, num.trees = 2000, min.node.size = 1, importance = "impurity", num.threads = 1
  )
  expect_equal(mean((ours$unseen - y)^2), theirs$prediction.error, tolerance = 0.03)
  expect_equal(ours$importance * 120, unname(theirs$variable.importance), tolerance = 0.08)
})

test_that("both instruction sets grow the same trees", {
  withr::local_seed(6)
  for (rows in c(3, 12, 70, 300, 1100)) {
    for (mtry in c(1, 2, 4, 5, 9, 21)) {
      x <- awkward_matrix(rows, 21)
      y <- round(rnorm(rows), 1)
      grow <- function(avx2) {
        withr::local_options(regsets.avx2 = avx2)
        inspect_model(learner_forest(9, mtry), x, y)
      }
      expect_identical(grow(FALSE), grow(TRUE))
    }
  }
})

test_that("ridge equals the normal equations, with few or many regulators", {
  withr::local_seed(7)
  solve_ridge <- function(x, y) {
    design <- cbind(1, x)
    drop(solve(crossprod(design) + diag(c(0, rep(2.5, ncol(x)))), crossprod(design, y)))
  }
  for (columns in c(1, 6, 19, 20, 45)) {
    x <- matrix(rnorm(20 * columns, mean = 3), 20)
    y <- rnorm(20, mean = 5)
    new_x <- matrix(rnorm(4 * columns), 4)
    model <- inspect_model(learner_ridge(2.5), x, y, new_x)
    slopes <- solve_ridge(x, y)
    left_out <- vapply(1:20, function(i) {
      sum(c(1, x[i, ]) * solve_ridge(x[-i, , drop = FALSE], y[-i]))
    }, 0)
    expect_equal(model$importance, abs(slopes[-1]))
    expect_equal(model$predictions, drop(cbind(1, new_x) %*% slopes))
    expect_equal(model$unseen, left_out)
  }
})

test_that("a custom learner is cross-validated, seeded and checked", {
  withr::local_seed(8)
  x <- matrix(rnorm(60), 30, dimnames = list(NULL, c("a", "b")))
  y <- rnorm(30)
  memoriser <- learner_custom(
    fit = function(x, y) list(x = x[, 1], y = y, luck = runif(1)),
    predict = function(model, x) c(model$y, 99)[match(x[, 1], model$x, length(model$y) + 1)],
    importance = function(model) c(b = 2, a = model$luck)
  )
  before <- .Random.seed
  model <- inspect_model(memoriser, x, y)
  expect_identical(model$fitted, y)
  expect_identical(model$unseen, rep(99, 30))
  expect_identical(model$importance[2], 2)
  expect_identical(inspect_model(memoriser, x, y), model)
  expect_identical(.Random.seed, before)

  memoriser$importance <- function(model) 1
  expect_error(inspect_model(memoriser, x, y), "`importance\\(\\)` must give one finite number")
  memoriser$fit <- function(x, y) stop("no convergence")
  expect_error(inspect_model(memoriser, x, y), "no convergence")
})

test_that("mtry may be a function, a count or a fraction", {
  table <- function(mtry) size_learner(learner_forest(mtry = mtry), 10, 9)$mtry
  expect_identical(table(sqrt), c(1L, 1L, 1L, 2L, 2L, 2L, 2L, 2L, 3L))
  expect_identical(table(4), pmin(1:9, 4L))
  expect_identical(table(1 / 3), pmax(1L, 1:9 %/% 3L))
  expect_error(table(function(p) "many"), "must give one number")
})

test_that("bad settings are named", {
  expect_error(learner_forest(trees = 0), "`trees`")
  expect_error(learner_forest(mtry = 2.5), "`mtry`")
  expect_error(learner_ridge(0), "`lambda`")
  expect_error(learner_custom(identity, "predict", identity), "`predict` must be a function")
  expect_error(rule_validated("forest"), "`learner` must be the result of")
  expect_error(rule_validated(fdr = 1), "`fdr`")
  expect_error(size_learner(learner_forest(), 70000, 5), "65,535 pairs")
})
