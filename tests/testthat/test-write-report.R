report_of <- function(fit, ..., frame = parent.frame()) {
  write_report(fit, withr::local_tempfile(fileext = ".html", .local_envir = frame), ...)
}

listed_targets <- function(page) texts_at(page, "//table[@id='target-table']/tbody//button")

test_that("a reader can search for a gene and open its graph, with no console error", {
  fit <- looped_fit()
  shown <- run_in_browser(report_of(fit), search_and_open("GENE02"))
  expect_identical(shown$console, character())
  expect_identical(listed_targets(shown$page), "gene02")
  expect_identical(texts_at(shown$page, "//h3"), "gene02")
  members <- tidy(fit)[tidy(fit)$target == "gene02", ]
  expect_identical(
    sub("\u00a0.*", "", texts_at(shown$page, "//*[@id='detail']//td/span")), members$regulator
  )
  drawn <- texts_at(shown$page, "//svg//g[rect]/text")
  expect_true(all(drawn %in% c(members$regulator, "gene02")))
  expect_true(all(c(members$regulator[1], "gene02") %in% drawn))
  expect_match(texts_at(shown$page, "//*[@id='detail']/p")[1], "^untested")
})

test_that("awkward names stay text, and a regulator finds its targets", {
  fit <- awkward_fit()
  regulator <- awkward_names[4]
  targets <- tidy(fit)$target[tidy(fit)$regulator == regulator]
  title <- "<b>{{data}}</b> & \\1"
  shown <- run_in_browser(report_of(fit, title = title), search_and_open(regulator))
  expect_identical(shown$console, character())
  expect_setequal(listed_targets(shown$page), targets)
  expect_true(regulator %in% texts_at(shown$page, "//svg//text"))
  expect_identical(trimws(texts_at(shown$page, "//h1")), title)
  expect_length(xml2::xml_find_all(shown$page, "//img"), 0)
  data <- jsonlite::fromJSON(texts_at(shown$page, "//script[@id='data']"))
  expect_identical(data$targets$target, tidy(fit, "targets")$target)
  expect_identical(data$regulators, fit$regulators)
})

test_that("a fit with one target and no set has a report, and console errors are noticed", {
  shown <- run_in_browser(report_of(empty_fit()), "missingFunction()")
  expect_length(shown$console, 1)
  expect_match(shown$console, "missingFunction")
  expect_match(texts_at(shown$page, "//*[@id='detail']/p"), "^constant")
})

test_that("the report stands alone, and has the audit, the controls and the settings", {
  study <- toy_study()
  study$samples$condition[study$samples$condition == "c1"] <- "<i>hot</i>"
  tc <- suppressMessages(time_course(study$expression, study$samples, exclude = "c2_r1_t1"))
  fit <- fit_toy(data = tc)
  page <- xml2::read_html(report_of(fit))
  links <- texts_at(page, "//@href | //@src")
  expect_true(all(startsWith(links, "#") | startsWith(links, "data:")))
  cells <- function(id) texts_at(page, sprintf("//section[@id='%s']//td", id))
  expect_true(all(c("c2_r1_t1", "<i>hot</i>") %in% cells("design")))
  targets <- tidy(fit, "targets")
  expect_equal(
    as.numeric(cells("accuracy")[match("control: no change", cells("accuracy")) + 1]),
    signif(mean(targets$rmse_no_change[targets$n_sets > 0]), 3)
  )
  expect_identical(cells("settings")[match("seed", cells("settings")) + 1], "1")
  expect_true(as.character(utils::packageVersion("regsets")) %in% cells("settings"))
})

test_that("a failed report leaves the old file", {
  path <- withr::local_tempfile(fileext = ".html", lines = "old")
  broken <- toy_fit()
  broken$data$pairs <- NULL
  expect_error(write_report(broken, path))
  expect_identical(readLines(path), "old")
  expect_error(write_report(toy_fit(), "counts.tsv"), "must end in")
  expect_error(write_report(tidy(toy_fit()), path), "find_sets")
})

test_that("objects print into a knitted document, with no terminal codes", {
  chunk <- c("```{r}", "fit <- toy_fit()", "fit$data", "fit$rule", "fit", "summary(fit)", "```")
  text <- withr::with_options(list(cli.num_colors = 256), knitr::knit(text = chunk, quiet = TRUE))
  for (part in c("Time course:", "<regsets rule>", "<regsets fit>", "Mean held-out RMSE")) {
    expect_match(text, paste("##", part), fixed = TRUE)
  }
  expect_false(cli::ansi_has_any(text))
})
