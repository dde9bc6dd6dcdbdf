test_that("a file is replaced whole or not at all", {
  folder <- withr::local_tempdir()
  path <- file.path(folder, "edges [1].tsv")
  write_atomically(path, function(file) writeLines("old", file))
  fail_midway <- function(file) {
    expect_match(file, "[.]tsv$")
    writeLines("half", file)
    stop("disk full")
  }
  expect_error(write_atomically(path, fail_midway), "disk full")
  expect_equal(readLines(path), "old")
  expect_equal(list.files(folder, all.files = TRUE, no.. = TRUE), basename(path))
  write_atomically(path, function(file) writeLines("new", file))
  expect_equal(readLines(path), "new")
})

test_that("a path that cannot be written fails before any work", {
  folder <- withr::local_tempdir()
  expect_error(write_atomically(folder, stop), "it is a folder")
  expect_error(write_atomically(file.path(folder, "no", "x"), stop), "folder does not exist")
})
