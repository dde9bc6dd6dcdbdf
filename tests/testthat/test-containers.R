study <- made_up_study()
x <- study$x
sheet <- data.frame(study$sheet[c("series", "condition", "time")], row.names = colnames(x))
sheet$time <- factor(sheet$time, levels = c(80, 0, 10, 20, 40))
reference <- quiet_course(x, study$sheet)

expect_same_course <- function(tc, expected = reference) {
  testthat::expect_identical(tc$pairs, expected$pairs)
  testthat::expect_equal(expression_of(tc), expression_of(expected))
}

test_that("matrices and data frames of every kind give the same course", {
  inputs <- list(
    `storage.mode<-`(x, "integer"), as.data.frame(x), tibble::as_tibble(x, rownames = "gene"),
    data.table::data.table(x, Length = 9, symbol = factor(rownames(x))),
    data.frame(x, chr = "1", start = 5),
    Matrix::Matrix(x), methods::as(Matrix::Matrix(x, sparse = TRUE), "TsparseMatrix"),
    DelayedArray::DelayedArray(x), DelayedArray::DelayedArray(Matrix::Matrix(x, sparse = TRUE))
  )
  for (input in inputs) expect_same_course(quiet_course(input, sheet))
  table <- tibble::as_tibble(x, rownames = "gene")
  table$ctl1_10[30] <- NA
  expect_fails_with(time_course(table, sheet), "Gene30.*ctl1_10")
  table$ctl1_10 <- replace(as.character(x[, 2]), 30, "low")
  expect_fails_with(time_course(table, sheet), "Gene30.*low.*ctl1_10")
  expect_fails_with(time_course(tibble::as_tibble(x), sheet), "gene ids")
})

test_that("Bioconductor's containers bring their own sheet", {
  experiment <- function(...) SummarizedExperiment::SummarizedExperiment(list(...), colData = sheet)
  expect_same_course(quiet_course(experiment(x)))
  expect_same_course(quiet_course(experiment(tpm = x^2, counts = x)))
  expect_same_course(quiet_course(experiment(a = x^2, b = x), assay = "b"))
  expect_fails_with(time_course(experiment(a = x, b = x)), "`assay`.*\"a\" and \"b\"")
  expect_same_course(quiet_course(Biobase::ExpressionSet(x, Biobase::AnnotatedDataFrame(sheet))))
  expect_same_course(quiet_course(edgeR::DGEList(x, samples = sheet)))
})

test_that("size factors are used, and new samples are put on their scale", {
  x[1:3, 11:20] <- x[1:3, 11:20] * 50
  storage.mode(x) <- "integer"
  dds <- DESeq2::estimateSizeFactors(DESeq2::DESeqDataSetFromMatrix(x, sheet, ~1))
  tc <- quiet_course(dds)
  expect_equal(expression_of(tc), log2(DESeq2::fpm(dds) * exp(mean(log(dds$sizeFactor))) + 1))
  expect_identical(normalize_like(tc$normalization, x, gene_ids(tc)), expression_of(tc))
  deeper <- `colnames<-`(3 * x[, 11:12], c("a", "b"))
  placed <- normalize_like(tc$normalization, deeper, gene_ids(tc))
  expect_lt(max(abs(placed - expression_of(tc)[, 11:12])), 0.05)

  dge <- edgeR::calcNormFactors(edgeR::DGEList(x, samples = sheet))
  expect_equal(expression_of(quiet_course(dge)), log2(edgeR::cpm(dge) + 1))
})

test_that("a sparse matrix is never made dense", {
  withr::local_seed(1)
  # Dense, this would take 16 GB.
  size <- c(2e5, 1e4)
  x <- Matrix::sparseMatrix(
    i = c(rep(1:2, size[2]), sample(size[1], 2 * size[2], TRUE)), j = rep(1:size[2], 2, each = 2),
    x = 5, dims = size, dimnames = list(paste0("g", 1:size[1]), paste0("s", 1:size[2]))
  )
  sheet <- data.frame(sample = colnames(x), series = rep(1:1000, each = 10), time = 1:10)
  before <- gc(reset = TRUE)["Vcells", "used"]
  for (method in c("log_cpm", "zscore")) {
    values <- expression_of(quiet_course(x, sheet, normalize = method), c("g1", "g2"))
    expect_identical(dim(values), c(2L, 10000L))
  }
  expect_lt(gc()["Vcells", "max used"] - before, prod(size) / 20)
  x["g7", "s3"] <- NA
  expect_fails_with(time_course(x, sheet), "g7.*s3")
})
