# Slow, obvious references for the learners, and shared checks on fits.

inspect_model <- function(learner, x, y, new_x = x, seed = 1) {
  spec <- learner_spec(size_learner(learner, nrow(x), ncol(x)), x)
  cpp_inspect_model(spec, x, y, new_x, seed)
}

weighted_squares <- function(y, weights) {
  sum(weights * (y - stats::weighted.mean(y, weights))^2)
}

# The fall in the weighted sum of squares for the best cut on one regulator, or NA without a cut.
best_gain <- function(x, y, weights, min_leaf) {
  order <- order(x)
  cuts <- which(diff(x[order]) > 0)
  cuts <- cuts[cuts >= min_leaf & cuts <= length(x) - min_leaf]
  if (length(cuts) == 0) {
    return(NA_real_)
  }
  left_sum <- cumsum((weights * (y - stats::weighted.mean(y, weights)))[order])[cuts]
  left_weight <- cumsum(weights[order])[cuts]
  max(left_sum^2 / left_weight + left_sum^2 / (sum(weights) - left_weight))
}

# Walks one tree and calls `visit(node, rows, weights, goes_left)` with the pairs drawn into each
# node. `goes_left` is NULL in a leaf.
walk_tree <- function(trees, tree, x, visit) {
  weights <- matrix(trees$weights, nrow(x))[, tree]
  waiting <- list(list(node = trees$roots[tree], rows = which(weights > 0)))
  while (length(waiting) > 0) {
    node <- waiting[[1]]$node
    rows <- waiting[[1]]$rows
    waiting <- waiting[-1]
    left <- trees$left[node]
    goes_left <- if (!is.na(left)) x[rows, trees$column[node]] <= trees$value[node]
    visit(node, rows, weights[rows], goes_left)
    if (!is.na(left)) {
      children <- list(
        list(node = left, rows = rows[goes_left]), list(node = left + 1, rows = rows[!goes_left])
      )
      waiting <- c(children, waiting)
    }
  }
}

# A row for each row of `x` and a column for each tree.
tree_predictions <- function(trees, x) {
  vapply(trees$roots, function(root) {
    apply(x, 1, function(row) {
      node <- root
      while (!is.na(trees$left[node])) {
        node <- trees$left[node] + (row[trees$column[node]] > trees$value[node])
      }
      trees$value[node]
    })
  }, numeric(nrow(x)))
}

# Regulators with ties, a constant, a copy and a huge outlier.
awkward_matrix <- function(rows, columns) {
  x <- matrix(stats::rnorm(rows * columns), rows)
  x[, 2] <- round(x[, 2])
  x[, 3] <- 7
  x[, 4] <- x[, 1]
  x[sample(rows, 1), 5] <- 1e12
  x
}

linear_learner <- function(on_fit = identity) {
  learner_custom(
    fit = function(x, y) {
      on_fit(x)
      slopes <- stats::lm.fit(cbind(1, x), y)$coefficients
      replace(slopes, is.na(slopes), 0)
    },
    predict = function(model, x) cbind(1, x) %*% model,
    importance = function(model) abs(model[-1])
  )
}

fit_tables <- function(fit) {
  lapply(c("members", "sets", "targets"), function(what) tidy(fit, what))
}

expect_sound_fit <- function(fit) {
  members <- tidy(fit)
  targets <- tidy(fit, "targets")
  sets <- tidy(fit, "sets")
  testthat::expect_false(any(members$regulator == members$target))
  testthat::expect_identical(anyDuplicated(members[c("target", "regulator")]), 0L)
  testthat::expect_identical(sets$set, sequence(targets$n_sets))
  testthat::expect_identical(sets$size, lengths(sets$regulators))
  testthat::expect_identical(targets$status == "found", targets$n_sets > 0)
  testthat::expect_true(all(members$sign %in% -1:1) && all(is.finite(members$importance)))
  testthat::expect_false(any(is.nan(as.matrix(targets[-(1:3)]))))
}
