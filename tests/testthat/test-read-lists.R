test_that("a sheet reads as text from every format", {
  expected <- tibble::tibble(sample = c("001", "NA"), series = "a, b", time = c("0", "1.5"))
  workbook <- withr::local_tempfile(fileext = ".xlsx")
  openxlsx::write.xlsx(expected, workbook, startRow = 2)
  rows <- c("sample;series;time", "001;a, b;0", "NA;a, b;1.5")
  paths <- c(
    workbook,
    text_file(c("Exported;2024;", ";;", rows, ";;", "Checked by the facility;;")),
    text_file(c("# a comment", chartr(";", "\t", rows)), "s.tsv.gz", "\r\n"),
    text_file(c("\ufeffsample,series,time", "001,\"a, b\",0", "NA,\"a, b\",1.5"))
  )
  for (path in paths) expect_identical(suppressMessages(read_samples(path)), expected, info = path)
})

test_that("a sheet may have its samples as row names", {
  study <- made_up_study()
  sheet <- data.frame(study$sheet[c("series", "time")], row.names = study$sheet$sample)
  path <- withr::local_tempfile()
  expected <- lag_pairs(quiet_course(study$x, sheet))
  for (write in list(utils::write.table, utils::write.csv, utils::write.csv2)) {
    write(sheet, path)
    expect_identical(lag_pairs(quiet_course(study$x, path)), expected)
  }
})

test_that("a list of genes reads with or without a header, quotes or other columns", {
  tc <- quiet_course(clean_counts(), input_path("samples/clean.tsv"))
  lists <- list(
    c("Sox2", "NA", "007"),
    c("TF", "Sox2 ", "", "NA", "007", "Sox2"),
    c("\ufeff\"x\"", "\"Sox2\"", "\"NA\"", "\"007\""),
    c("My list of factors", "'Sox2'", "'NA'", "'007'"),
    "Sox2, NA, 007",
    c("\"\",\"x\"", "\"1\",\"Sox2\"", "\"2\",\"NA\"", "\"3\",\"007\""),
    c("family\tsymbol", "HMG\tSox2", "other\tNA", "other\t007")
  )
  for (lines in lists) {
    said <- said_by(ids <- resolve_genes(text_file(lines), tc))
    expect_identical(ids, c("Sox2", "NA", "007"), info = lines)
    expect_false(grepl("match no gene", said), info = lines)
  }
})
