study <- made_up_study()
x <- study$x
sheet <- study$sheet
zscores <- function(x) apply(x, 2, function(v) (v - mean(v)) / sqrt(mean((v - mean(v))^2)))
lengths <- stats::setNames(100 * (40:1), rownames(x))

test_that("each method follows its formula, for dense and sparse input and for new samples", {
  x[x < 60] <- 0
  tpm <- 1e6 * prop.table(x / lengths, 2)
  cases <- list(
    list("log_cpm", NULL, log2(edgeR::cpm(x) + 1)), list("log_cpm", lengths, log2(tpm + 1)),
    list("zscore", NULL, zscores(x)), list("zscore", rev(lengths), zscores(tpm)),
    list("none", NULL, x)
  )
  for (case in cases) {
    for (input in list(x, Matrix::Matrix(x, sparse = TRUE))) {
      tc <- quiet_course(input, sheet, normalize = case[[1]], lengths = case[[2]], min_cpm = 0)
      expect_equal(expression_of(tc), case[[3]])
      fresh <- rbind(input[40:1, 3:4], extra = 5000)
      genes <- c("Gene9", "Gene2")
      expect_equal(normalize_like(tc$normalization, fresh, genes), case[[3]][genes, 3:4])
    }
  }
})

test_that("auto takes logs only of values on a linear scale, and says so", {
  expect_match(said_by(time_course(x, sheet)), "counts.*log_cpm")
  expect_match(said_by(time_course(x / 7, sheet)), "linear.*log_cpm")
  for (values in list(log2(x), zscores(x), x / max(x))) {
    expect_match(said_by(time_course(values, sheet)), "normalize = \"none\"")
  }
})

test_that("barely expressed genes are judged on training samples, and only under log_cpm", {
  x[1:3, ] <- 0
  x[2, 1:3] <- 1
  x[3, sheet$time == 80] <- 500
  expect_match(said_by(tc <- time_course(x, sheet)), "3 genes .barely expressed")
  expect_identical(gene_ids(tc), rownames(x)[-(1:3)])
  expect_identical(gene_ids(quiet_course(Matrix::Matrix(x, sparse = TRUE), sheet)), gene_ids(tc))
  expect_identical(gene_ids(quiet_course(x, sheet, normalize = "zscore")), rownames(x))
})

test_that("what cannot be normalised is an error", {
  expect_fails_with(time_course(zscores(x), sheet, normalize = "log_cpm"), "negative")
  expect_fails_with(time_course(x, sheet, lengths = lengths[-5]), "`lengths`.*Gene5")
  expect_fails_with(time_course(replace(x, 1:40, 300), sheet, normalize = "zscore"), "ctl1_0")
  normalization <- quiet_course(x, sheet)$normalization
  expect_fails_with(normalize_like(normalization, x[1:9, ], "Gene1"), "lacks 31 genes")
  expect_fails_with(normalize_like(normalization, t(x), "Gene1"), "transposed")
  expect_warning(normalize_like(normalization, log2(x), "Gene1"), "another scale")
})
