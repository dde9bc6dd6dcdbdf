study <- simulate_time_course(regulators = 12, targets = 12, seed = 1)

search <- function(folder, ..., data = study$data, regulators = study$regulators,
                   targets = study$targets, seed = 1, size = 4) {
  withr::local_options(regsets.chunk_size = size)
  find_sets(data, regulators, targets, ..., seed = seed, checkpoint = folder)
}
quietly <- function(...) suppressMessages(search(...))
contents <- function(folder) tools::md5sum(list.files(folder, full.names = TRUE))
whole <- quietly(NULL)

test_that("a run resumes from any part of its chunks, with other chunks and threads", {
  withr::local_seed(1)
  folder <- file.path(withr::local_tempdir(), "new {folder}", "a [b]")
  expect_identical(quietly(folder, size = 2), whole)
  for (size in c(1, 3, 5, 100)) {
    chunks <- list.files(folder, "^s", full.names = TRUE)
    file.remove(sample(chunks, length(chunks) %/% 2))
    expect_identical(quietly(folder, size = size, threads = sample(2, 1)), whole)
  }
})

test_that("overlapping chunks count once, and those of another run not at all", {
  folders <- replicate(3, tempfile())
  withr::defer(unlink(folders, recursive = TRUE))
  quietly(folders[1], size = 3)
  quietly(folders[2], size = 5)
  quietly(folders[3], size = 12, seed = 2)
  file.copy(list.files(folders[2:3], "^s", full.names = TRUE), folders[1])
  expect_identical(quietly(folders[1]), whole)
})

test_that("a call without a seed resumes with the seed that it drew", {
  folder <- withr::local_tempdir()
  first <- quietly(folder, seed = NULL)
  file.remove(list.files(folder, "^search", full.names = TRUE))
  expect_identical(quietly(folder, seed = NULL), first)
})

test_that("a custom learner resumes without fitting again, unless it has changed", {
  folder <- withr::local_tempdir()
  fits <- 0
  custom <- function(...) {
    rule <- rule_validated(watched_learner(function(y) fits <<- fits + 1, ...))
    quietly(folder, rule, targets = study$targets[1:3], size = 1)
  }
  first <- custom()
  expect_gt(length(first$models), 0)
  fits <- 0
  expect_identical(stored_results(custom()), stored_results(first))
  # The one fit that recognises the learner.
  expect_equal(fits, 1)
  expect_error(custom(lambda = 2), "gave other results")
})

test_that("a folder from another run is refused with the reason, and left as it was", {
  folder <- withr::local_tempdir()
  quietly(folder)
  before <- contents(folder)
  refused <- function(reason, ...) {
    expect_error(quietly(folder, ...), reason, class = "regsets_checkpoint_error")
  }
  from <- function(x, ...) time_course(x, study$samples, normalize = "none", ...)
  changed <- study$expression
  changed["gene07", 5] <- changed["gene07", 5] + 1e-6
  refused("other expression values.*gene07", data = from(changed))
  refused("other genes.*lacks \"new\"", data = from(rbind(study$expression, new = changed[1, ])))
  refused("held-out pairs", data = from(study$expression, hold_out = "none"))
  refused("other targets.*includes \"gene01\"", targets = study$targets[-1])
  refused("other regulators.*TF01", regulators = study$regulators[-1])
  refused("allowed edges", regulators = data.frame(regulator = study$regulators, target = "gene01"))
  refused("`seed` is 1, not 2", seed = 2)
  refused("`fdr` is .*, not 0.001", rule = rule_validated(fdr = 0.001))
  refused("`rule` is validated, not published", rule = rule_published())
  refused("`trees` is .*, not 7", rule = rule_validated(learner_forest(7)))
  expect_identical(contents(folder), before)

  reordered <- from(study$expression[rev(rownames(changed)), rev(colnames(changed))])
  expect_identical(tidy(quietly(folder, data = reordered)), tidy(whole))
  expect_identical(contents(folder), before)
})

test_that("what is not a checkpoint is refused", {
  file <- withr::local_tempfile(lines = "mine", tmpdir = withr::local_tempdir())
  expect_error(search(file), "must be a folder")
  expect_error(search(dirname(file)), "holds other files")
  expect_error(search(file.path(file, "below")), "Cannot write to the checkpoint")
  expect_error(search(TRUE), "`checkpoint` must be one piece of text")
  expect_identical(readLines(file), "mine")
})

test_that("damaged chunks are computed again, and a damaged description is refused", {
  folder <- withr::local_tempdir()
  quietly(folder)
  before <- contents(folder)
  damage <- function(kind, i, change) {
    file <- list.files(folder, kind, full.names = TRUE)[i]
    writeBin(change(readBin(file, "raw", 1e7)), file)
  }
  flip_bit <- function(bytes) replace(bytes, 500, xor(bytes[500], as.raw(1)))
  damage("^screen", 1, function(bytes) bytes[1:100])
  damage("^screen", 2, function(bytes) raw())
  damage("^search", 1, flip_bit)
  messages <- capture_messages(fit <- search(folder))
  expect_match(messages, "2 damaged chunks", all = FALSE)
  expect_match(messages, "1 damaged chunk ", all = FALSE)
  expect_identical(fit, whole)
  expect_length(contents(folder), length(before))
  damage("^run", 1, flip_bit)
  expect_error(search(folder), "is\\s+damaged")
})

test_that("a full disk gives a clear error, and what was done is kept", {
  skip_unless_isolated("mount")
  found <- run_isolated(study = study, function(study) {
    options(regsets.chunk_size = 1)
    run <- function(folder) {
      find_sets(study$data, study$regulators, study$targets, seed = 1, checkpoint = folder)
    }
    run("roomy")
    room <- file.size(list.files("roomy", "^run", full.names = TRUE)) + 5 * 4096
    dir.create("small")
    callr::run("mount", c("-t", "tmpfs", "-o", sprintf("size=%.0f", room), "none", "small"))
    error <- tryCatch(run("small"), error = identity)
    kept <- list.files("small", all.files = TRUE, no.. = TRUE)
    callr::run("mount", c("-o", "remount,size=10M", "small"))
    list(error = conditionMessage(error), kept = kept, fit = run("small"), all = dir("small"))
  })
  expect_match(found$error, "Cannot write to the checkpoint.*same call resumes")
  expect_gt(length(found$kept), 1)
  expect_true(all(found$kept %in% found$all))
  expect_identical(found$fit, whole)
})

test_that("a run killed at ten random moments ends as one that never was", {
  skip_on_cran()
  skip_if_not_installed("callr")
  withr::local_seed(1)
  large <- simulate_time_course(regulators = 12, targets = 120, seed = 2)
  folder <- withr::local_tempdir()
  run <- function(study, folder) {
    options(regsets.chunk_size = 1)
    regsets::find_sets(study$data, study$regulators, study$targets, checkpoint = folder)
    # However fast the machine, the process is still there to be killed.
    Sys.sleep(300)
  }
  saved <- function() length(list.files(folder))
  # Moments are counted in files, so that they fall in both passes on any machine.
  moments <- sort(c(sample(110, 5), sample(125:180, 5)))
  counts <- vapply(moments, function(moment) {
    before <- saved()
    process <- callr::r_bg(run, list(large, folder), stdout = NULL, stderr = NULL)
    on.exit(process$kill())
    wait_until(function() saved() >= moment || !process$is_alive())
    if (before >= moment) Sys.sleep(0.5)
    Sys.sleep(stats::runif(1, 0, 0.01))
    process$signal(tools::SIGKILL)
    process$wait()
    if (.Platform$OS.type == "unix") expect_equal(process$get_exit_status(), -tools::SIGKILL)
    saved()
  }, 0)
  expect_true(all(counts >= moments))
  finish <- function(...) {
    suppressMessages(find_sets(large$data, large$regulators, large$targets, ...))
  }
  resumed <- finish(checkpoint = folder)
  expect_identical(resumed, finish(seed = resumed$seed))
  expect_length(list.files(folder, "partial", all.files = TRUE), 0)
})
