test_that("the projection is that of prcomp(), without constant columns", {
  x <- withr::with_seed(1, matrix(rnorm(200), 40) %*% matrix(rnorm(25), 5))
  padded <- cbind(0.1, x)
  found <- scale(padded %*% principal_projection(padded, 3), scale = FALSE)
  expect_equal(abs(c(found)), abs(c(prcomp(x, scale. = TRUE)$x[, 1:3])))
  expect_equal(ncol(principal_projection(cbind(padded, x[, 1]), 36)), 5)
})

test_that("profiles follow the singular values, whichever side of the matrix is longer", {
  for (genes in c(8, 30)) {
    z <- withr::with_seed(genes, matrix(rnorm(genes * 12), genes))
    parts <- svd(z)
    expected <- cov2cor(parts$u %*% (sqrt(parts$d) * t(parts$u)))
    expect_equal(crossprod(balanced_profiles(z)) / min(dim(z)), expected)
  }
})

test_that("a pair's features do not reveal whether it is a known edge", {
  data <- suppressMessages(prepare_genes(small_compendium$x, "validated", NULL, NULL, NULL))
  edges <- match_network(small_compendium$gold, data, "gold", NULL)
  features_given <- function(known) {
    pair_features(list(data = data, regulons = fit_regulons(data, known)), edges[1, ], 1)
  }
  expect_equal(features_given(edges), features_given(edges[-1, ]))
  expect_false(isTRUE(all.equal(features_given(edges), features_given(edges[-2, ]))))
})

test_that("scoring in tiles equals the model on explicit features", {
  classifier <- small_classifier()
  pairs <- classifier$training
  features <- pair_features(classifier, pairs, 1)
  moments <- pair_moments(small_compendium$x, name_pairs(classifier$data, pairs, NULL))
  expect_equal(features[, 1:36], unname(asinh(moments[, !grepl("0", colnames(moments))])))
  expected <- predict(classifier$model$fit, features %*% classifier$model$projection, "link")
  expect_equal(pair_links(classifier, pairs, 2), expected)
})
