study <- made_up_study()
rownames(study$x)[1:2] <- c("ENSG00000141510.17", "NKX2.1")
study$x["Gene3", ] <- 0
tc <- quiet_course(study$x, study$sheet)

test_that("known genes come back once, in the order given", {
  expect_silent(ids <- resolve_genes(factor(c("Gene9", "Gene4", "Gene9")), tc))
  expect_identical(ids, c("Gene9", "Gene4"))
  expect_identical(resolve_genes(c("\"Gene9\"", " Gene4", ""), tc), c("Gene9", "Gene4"))
})

test_that("unmatched genes are counted and shown, with the likely cause", {
  about <- function(...) said_by(resolve_genes(c("Gene9", ...), tc))
  expect_match(about("GENE5", "{x}"), "2 of 3 `regulators`.*[{]x[}].*letter case.*Gene5")
  expect_match(about("ENSG00000141510"), "version")
  expect_match(about("NKX2-1"), "punctuation")
  expect_match(about("Gene3"), "barely expressed")
  expect_match(about("AT1G01010"), "locus ids.*symbols")
})

test_that("a list with no known gene is an error", {
  expect_fails_with(resolve_genes("gene5", tc, "targets"), "None of the `targets`.*letter case")
  expect_fails_with(resolve_genes(1:3, tc), "`regulators` must be")
  expect_fails_with(resolve_genes(c("Gene9", NA), tc), "missing value")
  expect_fails_with(resolve_genes("absent.txt", tc), "no file")
})
