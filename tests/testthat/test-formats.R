# Each folder of formats/ was written once, by tools/save-format.R, and is never written again.

copy_checkpoint <- function(saved, frame = parent.frame()) {
  folder <- withr::local_tempdir(.local_envir = frame)
  file.copy(list.files(file.path(saved, "ck"), full.names = TRUE), folder, copy.mode = FALSE)
  folder
}

resume <- function(fit, folder) {
  find_sets(fit$data, fit$regulators, fit$targets$target, checkpoint = folder)
}

expect_tables <- function(fit, tables) {
  for (what in names(tables)) {
    testthat::expect_identical(tidy(fit, what)[names(tables[[what]])], tables[[what]])
  }
}

rewrite_run <- function(folder, ...) {
  file <- checkpoint_files(folder, "run")
  run <- utils::modifyList(readRDS(file), list(...))
  chunks <- list.files(folder, "^s", full.names = TRUE)
  id <- write_checked(run, folder, "run")
  for (old in chunks) {
    write_checked(replace(readRDS(old), "run", id), folder, sub("-.*", "", basename(old)))
  }
  file.remove(file, chunks)
}

formats <- list.dirs(test_path("formats"), recursive = FALSE)

test_that("today's formats have a fixture", {
  expect_true(max(fit_format, checkpoint_format) %in% basename(formats))
})

for (saved in formats) {
  fit <- readRDS(file.path(saved, "fit.rds"))
  expected <- readRDS(file.path(saved, "expected.rds"))

  test_that(paste("a fit in format", basename(saved), "opens whole, and can be used"), {
    expect_tables(fit, expected$tables)
    expect_identical(lag_pairs(fit$data)[names(expected$pairs)], expected$pairs)
    expect_equal(expression_of(fit$data), expected$levels, tolerance = 1e-12)
    expect_output(print(summary(fit)), "validated rule")
    expect_s3_class(as.igraph(fit), "igraph")
    expect_s3_class(autoplot(fit), "ggplot")
    # Trees may differ between versions.
    expect_equal(predict(fit)$prediction, expected$predictions, tolerance = 0.1)
  })

  test_that(paste("a checkpoint in format", basename(saved), "gives its stored results"), {
    folder <- copy_checkpoint(saved)
    before <- list.files(folder)
    expect_tables(suppressMessages(resume(fit, folder)), expected$tables)
    expect_identical(list.files(folder), before)
  })

  test_that(paste("an unfinished checkpoint in format", basename(saved), "can be finished"), {
    for (pass in c("screen", "search")) {
      folder <- copy_checkpoint(saved)
      file <- checkpoint_files(folder, pass)[1]
      lost <- readRDS(file)$targets
      file.remove(file)
      resumed <- suppressMessages(resume(fit, folder))
      expect_identical(resumed$targets$target, fit$targets$target)
      kept <- function(table) table[!table$target %in% lost, c("target", "p_value", "rmse_all")]
      expect_identical(kept(tidy(resumed, "targets")), kept(expected$tables$targets))
      expect_true(any(lost %in% resumed$sets$target))
    }
  })
}

test_that("a checkpoint from another version keeps its results and its default rule", {
  folder <- withr::local_tempdir()
  rule <- rule_validated(learner_forest(20), fdr = 0.02)
  first <- suppressMessages(
    find_sets(fit$data, fit$regulators, fit$targets$target, rule, checkpoint = folder)
  )
  rewrite_run(folder, version = "0.0.1", default_rule = first$rule)
  messages <- capture_messages(resumed <- resume(fit, folder))
  expect_match(messages, "started by regsets 0.0.1", all = FALSE)
  expect_identical(resumed, first)
})

test_that("a newer format is refused, with the reason", {
  refused <- function(code) {
    expect_error(code, "format 99, from regsets 9.0.0", class = "regsets_format_error")
  }
  folder <- copy_checkpoint(saved)
  rewrite_run(folder, format = 99L, version = "9.0.0")
  refused(resume(fit, folder))

  newer <- structure(list(format = 99L, version = "9.0.0"), class = "regsets_fit")
  takers <- list(
    print, summary, tidy, predict, plot, autoplot, as.igraph, shared_sets, set_stability,
    decoy_control, suggest_experiments, function(x) perturb(x, c(TF1 = 0)),
    function(x) optimize_expression(x, "gene1", "max"),
    function(x) write_network(x, tempfile(fileext = ".tsv")),
    function(x) write_report(x, tempfile(fileext = ".html"))
  )
  for (take in takers) refused(take(newer))
  comparison <- structure(list(fit = newer), class = "regsets_comparison")
  for (take in list(print, summary, tidy, plot, pairwise_tests)) refused(take(comparison))
})
