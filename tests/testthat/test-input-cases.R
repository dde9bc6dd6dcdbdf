# One test for each row of inputs/cases.tsv.

cases <- utils::read.delim(input_path("cases.tsv"), quote = "")
clean <- clean_counts()

with_sheet <- function(path) lag_pairs(quiet_course(input_path("expression/clean.tsv"), path))
fails <- function(reader, pattern) function(path) expect_fails_with(reader(path), pattern)
gives <- function(expected) function(path) expect_identical(quiet_expression(path), expected)
clean_pairs <- function(path) {
  pairs <- with_sheet(path)
  series <- rep(c("ctl", "heat"), each = 4)
  testthat::expect_identical(pairs$from, paste0(series, "_t", c(0, 30, 60, 120)))
  testthat::expect_identical(pairs$to, paste0(series, "_t", c(30, 60, 120, 600)))
  testthat::expect_identical(pairs$step, rep(c(30, 30, 60, 480), 2))
  testthat::expect_identical(which(pairs$held_out), c(4L, 8L))
}
clean_edges <- function(path) {
  edges <- suppressMessages(read_network(path))
  testthat::expect_s3_class(edges, "regsets_edges")
  testthat::expect_identical(
    sort_ids(paste(edges$regulator, edges$target)),
    c("007 Sox2", "NKX2-1 Tbx5", "Sox2 NA", "Sox2 Tbx5")
  )
  testthat::expect_false(anyNA(edges))
}

checks <- list(
  "expression/clean.tsv" = gives(clean),
  "expression/htseq/*" = function(path) {
    expect_identical(quiet_expression(Sys.glob(path))[, colnames(clean)], clean)
    expect_identical(quiet_expression(path), quiet_expression(dirname(path)))
  },
  "expression/decimal.tsv" = gives(clean / 8),
  "expression/decimal-comma.csv" = gives(clean / 8),
  "expression/times-as-header.csv" = gives(`colnames<-`(clean[, 1:5], c(0, 30, 60, 120, 600))),
  "expression/numeric-ids.csv" = gives(matrix(
    c(1, 3, 3e9, 2, 4, 6), 3,
    dimnames = list(c("007", "2310009E13", "10345"), c("ctl_t0", "ctl_t30"))
  )),
  "expression/bad-ragged.tsv" = fails(read_expression, "line 6"),
  "expression/bad-cell.tsv" = fails(read_expression, "NKX2-1.*#DIV/0!.*ctl_t60"),
  "expression/bad-duplicate-id.tsv" = fails(read_expression, "Sox2.*duplicates = "),
  "expression/bad-empty-series_matrix.txt" = fails(read_expression, "no expression rows"),
  "expression/spreadsheet-date-id.tsv" = function(path) {
    expect_warning(x <- read_expression(path), "1-Mar.*date")
    expect_identical(unname(x), unname(clean))
  },
  "expression/bad-transposed.tsv" = fails(
    function(path) time_course(path, input_path("samples/clean.tsv")), "samples are in rows"
  ),
  "samples/clean.tsv" = clean_pairs,
  "samples/units-shuffled.csv" = clean_pairs,
  "samples/bad-time-word.tsv" = fails(with_sheet, "ctl_t0.*\"pre\""),
  "samples/bad-repeated-time.tsv" = fails(with_sheet, "ctl_t0.*heat_t0.*replicate column.*average"),
  "samples/bad-no-time-column.tsv" = fails(with_sheet, "sample.*series.*harvest"),
  "samples/bad-unknown-sample.tsv" = fails(with_sheet, "ctl-t120.*ctl_t120"),
  "networks/clean.tsv" = clean_edges
)

for (i in seq_len(nrow(cases))) {
  test_that(paste0(cases$file[i], ": ", cases$expected[i]), {
    same_as <- sub("^same as ([^,;]+).*", "\\1", cases$expected[i])
    check <- checks[[cases$file[i]]] %||% checks[[same_as]]
    check(input_path(cases$file[i]))
  })
}
