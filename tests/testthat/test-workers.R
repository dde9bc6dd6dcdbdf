skip_if_not_installed("BiocParallel")

inputs <- worker_inputs()
on_one_thread <- run_everything(inputs, threads = 1)

test_that("threads and chunks change no result", {
  withr::local_options(regsets.chunk_size = 5)
  expect_gt(nrow(on_one_thread$fit$sets), 5)
  expect_same_results(run_everything(inputs, threads = 2), on_one_thread)
})

test_that("forked workers give the same results, after a threaded call", {
  skip_on_os("windows")
  rank_edges(inputs$study$data, inputs$study$regulators, threads = 2)
  # Unless it is started by hand, this back-end uses pipes and opens no socket.
  param <- BiocParallel::MulticoreParam(2, manager.hostname = "127.0.0.1")
  expect_same_results(run_everything(inputs, threads = 2, BPPARAM = param), on_one_thread)
})

test_that("socket workers find the package, and give the same results", {
  skip_unless_isolated()
  found <- run_isolated(inputs = inputs, function(inputs) {
    Sys.unsetenv("R_LIBS")
    param <- BiocParallel::bpstart(BiocParallel::SnowParam(2, manager.hostname = "127.0.0.1"))
    on.exit(BiocParallel::bpstop(param))
    run_everything(inputs, threads = 2, BPPARAM = param)
  })
  expect_same_results(found, on_one_thread)
})

test_that("Slurm gives the same results, and its jobs fill the checkpoint", {
  skip_if_not_installed("batchtools")
  skip_unless_isolated(c("slurmctld", "slurmd", "sbatch"))
  found <- run_isolated(study = inputs$study, function(study) {
    local_slurm()
    writeLines("sleep <- 0.5; expire.after <- 120", "batchtools.conf.R")
    options(BIOCPARALLEL_BATCHTOOLS_REMOVE_REGISTRY_WAIT = 0)
    param <- BiocParallel::BatchtoolsParam(
      workers = 2, cluster = "slurm", template = system.file("slurm.tmpl", package = "regsets"),
      resources = list(ncpus = 2, memory = 1000, walltime = 600, partition = "main"),
      registryargs = BiocParallel::batchtoolsRegistryargs(conf.file = "batchtools.conf.R")
    )
    run <- function(...) {
      find_sets(study$data, study$regulators, study$targets, seed = 1, checkpoint = "saved", ...)
    }
    list(
      fit = run(BPPARAM = param), files = list.files("saved"), resumed = run(),
      sockets = system2("ss", "-Hltn", stdout = TRUE),
      cores = system2("squeue", c("--noheader", "--states=all", "--format=%C"), stdout = TRUE)
    )
  })
  expect_identical(found$fit, on_one_thread$fit)
  expect_identical(found$resumed, on_one_thread$fit)
  expect_setequal(sub("-.*", "", found$files), c("run", "screen", "search"))
  expect_match(found$sockets, " 127.0.0.1:", fixed = TRUE)
  # Two passes of two jobs.
  expect_identical(found$cores, rep("2", 4))
})

test_that("a batchtools registry that is already started serves both passes", {
  skip_if_not_installed("batchtools")
  withr::local_options(BIOCPARALLEL_BATCHTOOLS_REMOVE_REGISTRY_WAIT = 0, batchtools.verbose = FALSE)
  withr::local_dir(withr::local_tempdir())
  param <- BiocParallel::bpstart(BiocParallel::BatchtoolsParam(2, "interactive"))
  withr::defer(BiocParallel::bpstop(param))
  study <- inputs$study
  fit <- suppressMessages(
    find_sets(study$data, study$regulators, study$targets, seed = 1, BPPARAM = param)
  )
  expect_identical(fit, on_one_thread$fit)
})

# Runs once with a worker that calls `act` at gene03, and then resumes without the fault.
fail_then_resume <- function(act, param) {
  withr::local_options(regsets.chunk_size = 2)
  study <- marked_study()
  flag <- withr::local_tempfile(lines = "")
  folder <- withr::local_tempdir()
  rule <- tripping_rule(flag, act)
  run <- function(...) find_sets(study$data, study$regulators, study$targets, rule, seed = 1, ...)
  error <- tryCatch(suppressWarnings(run(BPPARAM = param, checkpoint = folder)), error = identity)
  saved <- lapply(list.files(folder, "^search", full.names = TRUE), readRDS)
  unlink(flag)
  list(
    error = error, saved = unlist(lapply(saved, `[[`, "targets")),
    is_whole = identical(suppressMessages(run(checkpoint = folder)), run())
  )
}
environment(fail_then_resume) <- globalenv()

expect_one_chunk_lost <- function(outcome) {
  testthat::expect_s3_class(outcome$error, "regsets_worker_error")
  testthat::expect_match(conditionMessage(outcome$error), "gene03.*gene04")
  testthat::expect_identical(outcome$error$genes, c("gene03", "gene04"))
  testthat::expect_setequal(outcome$saved, sprintf("gene%02d", c(1:2, 5:10)))
  testthat::expect_true(outcome$is_whole)
}

test_that("a worker that fails or dies loses only its own chunk, which the error names", {
  skip_unless_isolated()
  outcomes <- run_isolated(try = fail_then_resume, function(try) {
    die <- function() tools::pskill(Sys.getpid(), tools::SIGKILL)
    forks <- BiocParallel::MulticoreParam(2, manager.hostname = "127.0.0.1")
    list(
      failed = try(function() stop("no {luck}"), forks), dead_fork = try(die, forks),
      dead_socket = try(die, BiocParallel::SnowParam(2, manager.hostname = "127.0.0.1"))
    )
  })
  for (outcome in outcomes) expect_one_chunk_lost(outcome)
  expect_match(conditionMessage(outcomes$failed$error), "no {luck}", fixed = TRUE)
})

test_that("workers divide the threads among them", {
  each <- function(threads, workers) {
    new_workers(threads, BiocParallel::SnowParam(workers, manager.hostname = "127.0.0.1"))$each
  }
  expect_equal(c(each(8, 2), each(5, 2), each(1, 2)), c(4, 2, 1))
  expect_error(new_workers(2, 4), "`BPPARAM` must be NULL or a back-end")
})

test_that("what a worker gets does not grow with the genes outside its chunk", {
  sent <- function(targets) {
    study <- simulate_time_course(regulators = 100, targets = targets, seed = 1)
    candidates <- resolve_candidates(study$regulators, study$data)
    learner <- learner_custom(stats::lm.fit, stats::predict, stats::coef)
    problem <- sets_problem(study$data, candidates, rule_validated(learner), 1)
    length(serialize(list(problem, slice_data(study$data, study$targets[1:4])), NULL))
  }
  expect_equal(sent(1000), sent(10), tolerance = 0.05)
})

test_that("a worker saves its own chunk, and still replies if it cannot reach the folder", {
  reply <- function(path) {
    store <- list(path = path, run = "one", pass = "search")
    parcel <- list(work = function(shared, input, ...) input + 1, threads = 1, store = store)
    work_on_task(list(number = 1, input = 2, genes = "a"), parcel)[c("value", "is_saved")]
  }
  folder <- withr::local_tempdir()
  expect_identical(reply(folder), list(value = 3, is_saved = TRUE))
  expect_identical(readRDS(checkpoint_files(folder, "search"))$value, 3)
  expect_identical(reply(file.path(folder, "absent")), list(value = 3, is_saved = FALSE))
})
