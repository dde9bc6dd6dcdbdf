test_that("every edge joins a gene and a model, also when a gene is regulator and target", {
  for (fit in list(toy_fit(), looped_fit(), awkward_fit())) {
    graph <- as.igraph(fit)
    type <- igraph::V(graph)$type
    ends <- igraph::as_edgelist(graph, names = FALSE)
    expect_true(igraph::is_directed(graph))
    expect_true(all(type[ends[, 1]] != type[ends[, 2]]))
    expect_equal(unname(igraph::degree(graph, which(type), "out")), rep(1, nrow(fit$sets)))
    expect_false(anyDuplicated(igraph::V(graph)$name) > 0)

    into <- which(type[ends[, 2]])
    vertices <- igraph::vertex_attr(graph)
    edges <- igraph::edge_attr(graph, index = into)
    expect_equal(tidy(fit), tibble::tibble(
      target = vertices$target[ends[into, 2]], evidence = edges$evidence,
      set = vertices$set[ends[into, 2]], regulator = vertices$name[ends[into, 1]],
      importance = edges$importance, sign = edges$sign
    ))
    expect_identical(vertices$name[ends[-into, 2]], vertices$target[ends[-into, 1]])
  }
  expect_true("both" %in% igraph::V(as.igraph(looped_fit()))$role)
})

test_that("a gene that is named like a model stays apart from it", {
  fit <- toy_fit()
  fit$members$regulator[1] <- "gene01:set1"
  graph <- as.igraph(fit, "gene01")
  expect_false(anyDuplicated(igraph::V(graph)$name) > 0)
  expect_false(igraph::V(graph)["gene01:set1"]$type)
})

test_that("a graph can be of some targets, or of none", {
  expect_setequal(stats::na.omit(igraph::V(as.igraph(toy_fit(), "gene02"))$target), "gene02")
  expect_message(as.igraph(toy_fit(), c("gene01", "TF01")), "not a target of this fit")
  expect_equal(igraph::vcount(as.igraph(empty_fit())), 0)
})

test_that("an edge table becomes a graph of genes with its columns", {
  gold <- toy_study()$gold
  expect_equal(
    igraph::as_data_frame(as.igraph(gold)),
    data.frame(from = gold$regulator, to = gold$target, sign = gold$sign)
  )
  expect_equal(igraph::ecount(as.igraph(gold[1:2])), nrow(gold))
  expect_equal(igraph::ecount(as.igraph(gold[0, ])), 0)
  gold$target[2] <- NA
  expect_error(as.igraph(gold), "row 2")
})

test_that("shared sets are those with the same members for several targets", {
  sets <- tidy(looped_fit(), "sets")
  key <- vapply(sets$regulators, function(ids) toString(sort(ids)), "")
  expected <- key %in% key[duplicated(key)]
  shared <- shared_sets(looped_fit())
  expect_gt(nrow(shared), 0)
  expect_setequal(paste(shared$target, shared$set), paste(sets$target, sets$set)[expected])
  expect_equal(shared$n_targets, as.vector(table(key)[vapply(shared$regulators, toString, "")]))
  expect_false(is.unsorted(-shared$n_targets))
  expect_equal(shared_sets(empty_fit()), shared[0, ])
})
