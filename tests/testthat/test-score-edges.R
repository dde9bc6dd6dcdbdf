random_ranking <- function(seed) {
  withr::local_seed(seed)
  edges <- expand.grid(regulator = letters[1:5], target = letters[3:14], stringsAsFactors = FALSE)
  edges <- edges[edges$regulator != edges$target, ]
  edges$is_edge <- sample(seq_len(nrow(edges)) <= 12)
  edges$weight <- round(rnorm(nrow(edges)) + edges$is_edge, seed %% 3)
  edges
}

test_that("the areas equal their definitions, with ties and in any order of rows", {
  for (seed in 1:12) {
    edges <- random_ranking(seed)
    true <- edges$weight[edges$is_edge]
    false <- edges$weight[!edges$is_edge]
    found <- score_edges(edges[order(!edges$is_edge), ], edges[edges$is_edge, ])
    expect_equal(found$auroc, mean(outer(true, false, ">") + outer(true, false, "==") / 2))
    expect_equal(found$aupr, mean(vapply(true, \(w) mean(edges$is_edge[edges$weight >= w]), 0)))
    expect_equal(found$prevalence, mean(edges$is_edge))
  }
})

test_that("a constant score is no better than chance", {
  edges <- transform(random_ranking(1), weight = NULL, probability = 0.3)
  found <- score_edges(edges, edges[edges$is_edge, ])
  expect_equal(c(found$auroc, found$aupr), c(0.5, found$prevalence))
})

test_that("pairs that fell off a ranking tie for last place", {
  edges <- random_ranking(2)
  gold <- edges[edges$is_edge, ]
  top <- edges[edges$weight > 1.2, ]
  floored <- transform(edges, weight = pmax(weight, 1.2))
  expect_equal(score_edges(top, gold, letters[1:5], letters[3:14]), score_edges(floored, gold))
  expect_message(score_edges(top, gold), "tie for last place")
  expect_equal(score_edges(top, gold, unlisted = "ignore")$prevalence, mean(top$is_edge))
})

test_that("self-edges, repeats and genes that were no candidates change nothing", {
  edges <- random_ranking(4)
  gold <- edges[edges$is_edge, 1:2]
  loop <- data.frame(regulator = "c", target = "c", is_edge = TRUE, weight = 9)
  path <- withr::local_tempfile(fileext = ".csv")
  write.csv(rbind(gold, gold, loop[1:2], c("z", "c")), path, row.names = FALSE)
  padded <- rbind(transform(edges, weight = weight - 1), edges, loop)
  expect_equal(suppressMessages(score_edges(padded, path)), score_edges(edges, gold))
})

test_that("bad input is named", {
  edges <- random_ranking(1)
  gold <- edges[edges$is_edge, ]
  expect_error(score_edges(edges[1:2], gold), "needs a column")
  expect_error(score_edges(transform(edges, weight = NA_real_), gold), "no weight in row 1")
  expect_error(score_edges(transform(edges, weight = "1"), gold), "must be numbers")
  expect_error(score_edges(edges, data.frame(regulator = "{A}", target = "B")), "No edge.*\\{A\\}")
  expect_error(score_edges(edges, edges), "Every candidate")
  expect_error(score_edges(edges[0, ], gold), "no rows")
})
