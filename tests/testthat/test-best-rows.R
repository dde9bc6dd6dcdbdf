test_that("the best rows are those of a full sort, however they arrive and tie", {
  withr::local_seed(1)
  for (top in c(1, 7, 60, 400, Inf)) {
    rows <- expand.grid(from = 1:20, to = 1:15, KEEP.OUT.ATTRS = FALSE)
    rows$score <- sample(0:5, nrow(rows), replace = TRUE) / 2
    expected <- utils::head(rows[order(-rows$score, rows$from, rows$to), ], min(top, nrow(rows)))
    rownames(expected) <- NULL
    best <- best_keeper(top)
    for (part in split(rows, sample(12, nrow(rows), replace = TRUE))) best$add(part)
    expect_identical(best$take(), expected)
  }
})
