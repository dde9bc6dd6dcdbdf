written <- function(x, extension, ..., frame = parent.frame()) {
  write_network(x, withr::local_tempfile(fileext = extension, .local_envir = frame), ...)
}

fields_of <- function(path) strsplit(readLines(path, encoding = "UTF-8"), "\t")

table_of <- function(path, ...) utils::read.delim(path, na.strings = "", encoding = "UTF-8", ...)

test_that("the graph survives a GraphML round trip", {
  for (fit in list(looped_fit(), awkward_fit())) {
    graph <- as.igraph(fit)
    path <- written(fit, ".graphml")
    again <- igraph::read_graph(path, "graphml")
    expect_true(igraph::is_directed(again))
    expect_equal(igraph::as_edgelist(again, FALSE), igraph::as_edgelist(graph, FALSE))
    expect_identical(igraph::V(again)$type, igraph::V(graph)$type)
    expect_identical(
      texts_at(xml2::read_xml(path), "//*[@key='v_name']"), igraph::V(graph)$name
    )
    expect_equal(igraph::edge_attr(again), igraph::edge_attr(graph))
  }
  nothing <- igraph::read_graph(written(empty_fit(), ".graphml"), "graphml")
  expect_equal(igraph::vcount(nothing), 0)
})

test_that("SIF keeps the model nodes, and GMT has each regulator's targets", {
  fit <- awkward_fit()
  members <- tidy(fit)
  sif <- do.call(rbind, fields_of(written(fit, ".sif")))
  expect_identical(sif[, c(1, 3)], igraph::as_edgelist(as.igraph(fit)))
  relation <- c("negative", "regulates", "positive")[members$sign + 2]
  expect_identical(sif[seq_along(relation), 2], paste0(members$evidence, "_", relation))

  fit$targets$evidence[fit$targets$target == members$target[1]] <- "profile"
  members <- tidy(fit)
  gmt <- fields_of(written(fit, ".gmt"))
  expect_false(anyDuplicated(vapply(gmt, `[`, "", 1)) > 0)
  expect_setequal(
    unlist(lapply(gmt, function(x) paste(sub(" [(]profile[)]$", "", x[1]), x[2], x[-(1:2)]))),
    paste(members$regulator, members$evidence, members$target)
  )
  specific <- fields_of(written(fit, ".gmt", evidence = "specific"))
  expect_identical(specific, Filter(function(x) x[2] == "specific", gmt))
})

test_that("tables have the layouts that other tools expect, with exact ids", {
  fit <- awkward_fit()
  members <- tidy(fit)
  expect_equal(table_of(written(fit, ".tsv")), as.data.frame(members))
  genie3 <- table_of(written(fit, ".tsv", "GENIE3"))
  expect_named(genie3, c("regulatoryGene", "targetGene", "weight"))
  expect_setequal(paste(genie3[[1]], genie3[[2]]), paste(members$regulator, members$target))
  expect_false(is.unsorted(-genie3$weight))
  expect_equal(
    table_of(written(fit, ".csv", "beeline")),
    stats::setNames(genie3, c("Gene1", "Gene2", "EdgeWeight"))
  )

  edges <- data.frame(
    regulator = c("a", "a", "b", "c"), target = "t", weight = 1:4, sign = c(1, -1, 0, 1)
  )
  expect_message(path <- written(edges, ".tsv", "decoupler"), "b -> t")
  expect_equal(table_of(path), data.frame(source = c("c", "a"), target = "t", mor = c(1, -1)))
  expect_equal(table_of(written(edges[1:2], ".tsv", "decoupler"))$mor, c(1, 1, 1))
})

test_that("a spreadsheet's file has no formulas", {
  edges <- data.frame(regulator = c("=SUM(1)", "@a", "a<b>&\"c\""), target = "t", sign = -1)
  table <- table_of(written(edges, ".csv"), sep = ",")
  expect_identical(table$regulator, c("'=SUM(1)", "'@a", "a<b>&\"c\""))
  expect_equal(table$sign, edges$sign)
})

test_that("a fit with no set gives files with no edge", {
  expect_length(readLines(written(empty_fit(), ".sif")), 0)
  expect_length(readLines(written(empty_fit(), ".gmt")), 0)
  for (format in c("plain", "genie3", "beeline", "decoupler")) {
    expect_length(readLines(written(empty_fit(), ".tsv", format)), 1)
  }
})

test_that("a refused write leaves the old file", {
  path <- withr::local_tempfile(fileext = ".sif", lines = "old")
  expect_error(write_network(data.frame(regulator = "a\tb", target = "c"), path), "tab")
  expect_error(write_network(toy_fit(), path, "genie3"), "layout for a table")
  expect_error(write_network(1, path), "a fit or a data frame")
  expect_error(write_network(toy_fit(), "network.png"), "must end in")
  expect_identical(readLines(path), "old")
})
