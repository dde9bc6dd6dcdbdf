# Passes over targets, a chunk at a time. Chunks bound the memory that a pass needs, and no result
# depends on them.

# Calls `pass(tc, problem, chunk, threads, progress)`, a function of this package, on chunks of
# `items`: targets, or a table with the column `target`. Gives the results in the order of `items`,
# or hands each to `receive` as it comes. Chunks that `store` holds are not computed again.
map_targets <- function(tc, problem, items, pass, label, workers, store = NULL, receive = NULL,
                        most = Inf) {
  targets <- if (is.data.frame(items)) items$target else items
  stored <- if (!is.null(store)) restore_chunks(store, targets)
  left <- setdiff(seq_along(targets), unlist(stored$rows))
  chunks <- cut_runs(left, min(most, chunk_size(length(left), problem, workers, !is.null(store))))
  job <- list(
    label = label, sizes = lengths(chunks), work = work_on_targets,
    shared = list(pass = pass, problem = problem),
    input = function(i) {
      rows <- chunks[[i]]
      chunk <- if (is.data.frame(items)) items[rows, ] else items[rows]
      list(tc = slice_data(tc, targets[rows]), chunk = chunk)
    },
    noun = "target", genes = function(i) targets[unlist(chunks[i])]
  )
  results <- vector("list", length(chunks))
  keep <- function(i, value) if (is.null(receive)) results[[i]] <<- value else receive(value)
  run_chunks(job, workers, keep, store)
  c(stored$values, results)[order(vapply(c(stored$rows, chunks), min, 0))]
}

work_on_targets <- function(shared, input, threads, progress) {
  problem <- shared$problem
  shared$pass(input$tc, problem, input$chunk, worker_threads(problem, threads), progress)
}

# Like map_targets(), for any closure `pass(chunk, threads, progress)`, and so in this process only.
map_chunks <- function(items, problem, label, threads, pass) {
  workers <- new_workers(worker_threads(problem, threads))
  chunks <- cut_runs(seq_along(items), chunk_size(length(items), problem, workers))
  job <- list(
    label = label, sizes = lengths(chunks), input = function(i) items[chunks[[i]]],
    work = function(shared, ...) pass(...)
  )
  results <- vector("list", length(chunks))
  run_chunks(job, workers, function(i, value) results[i] <<- list(value))
  results
}

# A custom learner calls R, so it runs on R's own thread.
worker_threads <- function(problem, threads) {
  if (problem$learner$type == "custom") 0L else threads
}

# Each chunk costs a few targets' worth of set-up, so chunks are large, unless they must spread
# over workers or be cheap to lose.
chunk_size <- function(count, problem, workers, is_saved = FALSE) {
  chosen <- getOption("regsets.chunk_size")
  if (!is.null(chosen)) {
    return(check_count(chosen, arg = "options(regsets.chunk_size)", call = NULL))
  }
  fitting <- max(256, min(4096, 4e6 %/% nrow(problem$x)))
  if (workers$count == 1 && !is_saved) {
    return(fitting)
  }
  threads <- if (is.na(workers$each)) 2 else workers$each
  limits <- if (problem$learner$type == "custom") c(1, 8) else c(16, 128) * threads
  share <- count / workers$count
  ceiling(min(fitting, share, limits[2], max(limits[1], share / 8)))
}

# Cuts rising `rows` into runs of at most `size` consecutive numbers.
cut_runs <- function(rows, size) {
  place <- sequence(rle(rows - seq_along(rows))$lengths)
  unname(split(rows, cumsum((place - 1) %% size == 0)))
}

# All that a pass needs of the data for some targets. See by_sample().
slice_data <- function(tc, genes) {
  c(tc[c("lagged", "pairs", "samples")], list(sliced = by_sample(tc, genes)))
}
