test_that("every task runs once, on any number of threads", {
  for (threads in 0:2) {
    expect_identical(cpp_run_waiting_tasks(50, 0, 0, threads, identity), 1:50)
  }
})

test_that("progress is reported while tasks run", {
  for (threads in 0:2) {
    reported <- numeric()
    cpp_run_waiting_tasks(20, 30, 0, threads, function(done) reported <<- c(reported, done))
    expect_false(is.unsorted(reported))
    expect_true(any(reported > 0 & reported < 20))
  }
})

test_that("an error in a task or in the monitor stops the run", {
  expect_error(cpp_run_waiting_tasks(10, 1, 3, 2, identity), "a task failed")
  expect_error(cpp_run_waiting_tasks(2, 1e6, 0, 2, function(done) stop("enough")), "enough")
  expect_identical(cpp_run_waiting_tasks(3, 0, 0, 2, identity), 1:3)
})

test_that("a forked child can run tasks after its parent used threads", {
  skip_on_os("windows")
  cpp_run_waiting_tasks(4, 1, 0, 2, identity)
  child <- parallel::mcparallel(cpp_run_waiting_tasks(4, 1, 0, 2, identity))
  expect_identical(parallel::mccollect(child)[[1]], 1:4)
})

test_that("seeds follow set.seed() and are checked", {
  expect_identical(withr::with_seed(1, resolve_seed(NULL)), withr::with_seed(1, resolve_seed(NULL)))
  expect_identical(resolve_seed(7), 7L)
  expect_error(resolve_seed(1.5), "`seed` must be a whole number")
})
