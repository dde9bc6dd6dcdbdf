minutes <- function(x, ...) as.vector(parse_times(x, paste0("s", seq_along(x)), ...))

test_that("times with units become minutes", {
  written <- c(
    "0" = 0, "30m" = 30, "2 h" = 120, "day 3" = 4320, "D4" = 5760, "0,5 hr" = 30, "90 SEC" = 1.5,
    "-30min" = -30, "1h30" = 90, "1 h 15 min" = 75, "01:30:00" = 90, "24hpi" = 1440, "ZT02" = 120,
    "T_2h" = 120, "1 week" = 10080, "15'" = 15, "2-day" = 2880
  )
  expect_identical(minutes(names(written)), unname(written))
  expect_identical(minutes(as.difftime(c(0, 1.5), units = "hours")), c(0, 90))
  expect_identical(minutes(as.Date("2024-02-28") + c(0, 2)), c(0, 2880))
  expect_identical(minutes(c("2024-02-28", "2024-02-28 01:30")), c(0, 90))
})

test_that("numbers stay as they are, and a factor gives its labels", {
  expect_identical(minutes(c("T0", "t10", "1e2", "2.5")), c(0, 10, 100, 2.5))
  expect_identical(minutes(factor(c("120", "30", "5"))), c(120, 30, 5))
})

test_that("words need a time, and a bare number cannot stand beside units", {
  expect_identical(minutes(c("Pre", "1h"), words = c(pre = "-1 h")), c(-60, 60))
  expect_identical(minutes(c("pre", "4"), words = c(pre = -1)), c(-1, 4))
  expect_fails_with(minutes(c("1h", "3 furlongs")), "s2.*3 furlongs")
  expect_fails_with(minutes(c("30 min", "1,440 min")), "s2.*1,440")
  expect_fails_with(minutes(c("1h", "30")), "s2.*no unit")
  expect_fails_with(minutes(c(1, NA)), "empty.*s2")
  expect_fails_with(minutes(c(1, Inf)), "s2.*Inf")
  expect_fails_with(minutes("pre", words = 0), "`time_words`")
})
