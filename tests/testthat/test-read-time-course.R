series_lines <- function(start) paste(0:4 * 50, start + 0:4 / 8, -start, sep = "\t")
quiet_series <- function(...) suppressMessages(read_time_course(...))

test_that("series are split by blank lines, by files, and where time starts again", {
  header <- "\"Time\"\tNA\t007"
  paths <- list(
    text_file(c(header, "", series_lines(1), "", series_lines(2))),
    text_file(c(header, series_lines(1), series_lines(2))),
    text_file(rbind(c(header, series_lines(1), header, series_lines(2)), "")),
    c(a = text_file(c(header, series_lines(1))), b = text_file(c(header, series_lines(2))))
  )
  for (path in paths) {
    tc <- quiet_series(path, hold_out = "none")
    expect_identical(lag_pairs(tc)$step, rep(50, 8))
    expect_identical(unname(expression_of(tc, "NA")[1, ]), c(1 + 0:4 / 8, 2 + 0:4 / 8))
    expect_identical(gene_ids(tc), c("NA", "007"))
  }
})

test_that("a missing time column or a short row is named", {
  path <- text_file(c("age\ta\tb", series_lines(1)))
  expect_fails_with(read_time_course(path), "age.*`time`")
  expect_identical(nrow(lag_pairs(quiet_series(path, time = "age"))), 4L)
  path <- text_file(c("time\ta\tb", series_lines(1), "250\t1"))
  expect_fails_with(read_time_course(path), "line 7")
})

test_that("DREAM4 gives ten series of 21 times", {
  path <- shared_path("studies/dream4/net1_timeseries.tsv")
  tc <- quiet_series(path)
  expect_identical(summary(tc)$series$pairs, rep(20L, 10))
  expect_equal(unname(expression_of(tc)), unname(t(utils::read.delim(path)[-1])))
  knockouts <- shared_path("studies/dream4/net1_knockouts.tsv")
  expect_identical(rownames(read_expression(knockouts, genes_in = "columns")), gene_ids(tc))
  gold <- shared_path("studies/dream4/net1_goldstandard.tsv")
  expect_identical(dim(quiet_network(gold)), c(sum(utils::read.table(gold)[[3]]), 2L))
})
