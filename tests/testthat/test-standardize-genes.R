synonyms <- data.frame(
  alias = c("a1|a2", "both", "both", "B", "NA"), gene = c("A", "A", "B", "C", "C")
)

test_that("aliases translate, and unknown or ambiguous ids are reported", {
  expect_equal(standardize_genes(c("a2", " a1", "B", "NA"), synonyms), c("A", "A", "B", "C"))
  ids <- c("both", "{x}", "A1", NA, "C")
  expect_warning(found <- standardize_genes(ids, synonyms), "\\{x\\}.*ambiguous.*both.*ignore_case")
  expect_equal(found, c(NA, NA, NA, NA, "C"))
  table <- standardize_genes(ids, synonyms, ignore_case = TRUE, details = TRUE)
  expect_equal(table$status, c("ambiguous", "unknown", "found", "unknown", "found"))
  expect_equal(table$candidates[[1]], c("A", "B"))
  expect_equal(standardize_genes(character(), synonyms), character())
})

test_that("a file may have its columns in either order, or no header", {
  path <- withr::local_tempfile()
  for (lines in list(c("Gene;Synonyms", "A;007", "B;NA"), c("007\tA", "NA\tB"))) {
    writeLines(lines, path)
    expect_equal(standardize_genes(c("007", "NA"), path), c("A", "B"))
  }
  expect_equal(standardize_genes("a1", cbind(note = "x", synonyms)), "A")
  expect_error(standardize_genes("a1", unname(cbind(synonyms, 1))), "3 filled columns")
  expect_error(standardize_genes("a1", synonyms[0, ]), "no rows")
})

test_that("UniProt's entries for several genes are taken apart", {
  path <- withr::local_tempfile(lines = c(
    "Entry\tGene Names (primary)\tGene Names (synonym)\tGene Names (ordered locus)",
    "P1\tAB1; AB2\t; OLD1 OLD2\tY1; Y2", "P2\t\t\tY3", "P3\tCD1\tAB1\tY4"
  ))
  ids <- c("Y1", "OLD2", "Y3", "AB1", "P3", "P1")
  found <- standardize_genes(ids, path, details = TRUE)
  expect_equal(found$gene, c("AB1", "AB2", "Y3", "AB1", "CD1", NA))
  expect_equal(standardize_genes(ids[1:5], path, to = "locus"), c("Y1", "Y2", "Y3", "Y1", "Y4"))
})

test_that("SGD's table gives every standard name its systematic name", {
  path <- shared_path("mirror", "hyginn", "ABC-units", "data", "SGD_features.tab")
  features <- read.delim(path, header = FALSE, quote = "")
  orfs <- features[features$V2 == "ORF" & nzchar(features$V5), ]
  expect_equal(standardize_genes(c(orfs$V5, "GAL81"), path), c(orfs$V4, "YPL248C"))
  expect_equal(standardize_genes(orfs$V4, features, to = "symbol"), orfs$V5)
})
