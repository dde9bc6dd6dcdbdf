# The one way in which chunks of work are run: here on threads, or on BiocParallel's workers.

# Gives `param`, the `count` of workers, the `threads` here, and the threads of `each` worker. That
# is NA where a scheduler decides.
new_workers <- function(threads, param = NULL, call = caller_env()) {
  if (is.null(param)) {
    return(list(param = NULL, count = 1L, threads = threads, each = threads))
  }
  if (!isS4(param) || !methods::is(param, "BiocParallelParam")) {
    abort_argument(param, "NULL or a back-end such as BiocParallel::SnowParam()", "BPPARAM", call)
  }
  count <- max(1L, BiocParallel::bpnworkers(param))
  hosts <- BiocParallel::bpworkers(param)
  sharing <- if (is.character(hosts)) max(table(hosts)) else count
  is_scheduled <- methods::is(param, "BatchtoolsParam") && count > 1 &&
    !BiocParallel::bpbackend(param) %in% c("socket", "multicore", "interactive")
  each <- if (is_scheduled) NA_integer_ else max(1L, threads %/% sharing)
  list(param = param, count = count, threads = threads, each = each)
}

# For each chunk `i`, calls `job$work(job$shared, job$input(i), threads, progress)`, and hands the
# value to `receive(i, value)`, in any order. `work` must be a function of this package, not a
# closure, so that a worker gets nothing but `shared` and its input. `job$sizes` weighs the chunks
# for the progress bar, and `job$genes(i)` names the genes of some, which are `job$noun`s.
run_chunks <- function(job, workers, receive, store = NULL) {
  progress <- progress_bar(job$label, sum(job$sizes))
  done <- 0
  finish <- function(i, value, is_saved = FALSE) {
    if (!is.null(store) && !is_saved) save_chunk(store, job$genes(i), value)
    receive(i, value)
    done <<- done + job$sizes[i]
    progress(done)
  }
  if (!is.null(workers$param)) {
    return(run_on_workers(job, workers, finish, store))
  }
  for (i in seq_along(job$sizes)) {
    value <- job$work(job$shared, job$input(i), workers$each, function(more) progress(done + more))
    finish(i, value)
  }
}

run_on_workers <- function(job, workers, finish, store) {
  ledger <- new_ledger(job, finish, store)
  run <- function() {
    broken <- iterate_on_workers(job, workers, store, ledger$next_task, ledger$take_reply)
    ledger$note(broken)
  }
  can_restart <- !is.null(store) && !BiocParallel::bpisup(workers$param) &&
    !methods::is(workers$param, "BatchtoolsParam")
  if (length(job$sizes) > 0) run()
  if (can_restart) recover_workers(ledger, run)
  ledger$collect_saved()
  if (length(ledger$chunks("done")) < length(job$sizes)) abort_unfinished(job, ledger, store)
}

# A worker that dies takes the back-end down, so it is started again for as long as that gets work
# done. Each chunk that was under way then runs alone, where it can harm no other.
recover_workers <- function(ledger, run) {
  while (length(ledger$chunks("waiting")) > 0) {
    before <- ledger$chunks("done")
    run()
    if (identical(ledger$chunks("done"), before)) {
      return()
    }
  }
  ledger$collect_saved()
  for (i in ledger$chunks("sent")) {
    ledger$requeue(i)
    run()
  }
}

# Tracks each chunk from "waiting" through "sent" to "done" or "failed".
new_ledger <- function(job, finish, store) {
  state <- rep("waiting", length(job$sizes))
  failure <- NULL
  note <- function(error) failure <<- failure %||% error
  accept <- function(i, value, is_saved) {
    finish(i, value, is_saved)
    state[i] <<- "done"
  }
  list(
    note = note,
    failure = function() failure %||% simpleError("The worker ended without a result."),
    chunks = function(states) which(state %in% states),
    requeue = function(i) state[i] <<- "waiting",
    next_task = function() {
      i <- match("waiting", state)
      # After a failure, further work is of use only if it is saved.
      if (!is.na(i) && (is.null(failure) || !is.null(store))) {
        state[i] <<- "sent"
        list(number = i, input = job$input(i), genes = if (!is.null(store)) job$genes(i))
      }
    },
    take_reply = function(nothing, reply) {
      if (!is.null(reply$value)) {
        accept(reply$number, reply$value, reply$is_saved)
      } else {
        state[reply$number] <<- "failed"
        note(reply$error)
      }
      0
    },
    # A worker may have saved a chunk whose reply was lost.
    collect_saved = function() collect_saved(job, which(state == "sent"), store, accept)
  )
}

collect_saved <- function(job, numbers, store, accept) {
  saved <- if (!is.null(store) && length(numbers) > 0) read_chunks(store)
  found <- match(lapply(numbers, job$genes), lapply(saved, `[[`, "targets"))
  for (k in which(!is.na(found))) accept(numbers[k], saved[[found[k]]]$value, TRUE)
}

# Gives the error that broke the back-end, or NULL.
iterate_on_workers <- function(job, workers, store, next_task, take_reply) {
  parcel <- list(work = job$work, shared = job$shared, threads = workers$each, store = store)
  param <- workers$param
  local_backend(param)
  # BLAS reads these as a worker starts, and would otherwise take every core in each.
  limit <- if (is.na(workers$each)) 1L else workers$each
  withr::local_envvar(
    OMP_NUM_THREADS = limit, OPENBLAS_NUM_THREADS = limit, MKL_NUM_THREADS = limit
  )
  tryCatch(
    {
      BiocParallel::bpiterate(
        next_task, enter_worker,
        libraries = unique(c(dirname(getNamespaceInfo("regsets", "path")), .libPaths())),
        version = regsets_version(), parcel = serialize(parcel, NULL, xdr = FALSE),
        REDUCE = take_reply, init = 0, BPPARAM = param
      )
      NULL
    },
    error = function(error) if (inherits(error, "regsets_checkpoint_error")) stop(error) else error
  )
}

# Leaves a back-end fit for the next pass when `frame` returns.
local_backend <- function(param, frame = parent.frame()) {
  is_up <- BiocParallel::bpisup(param)
  if (methods::is(param, "BatchtoolsParam") && is_up) {
    # A registry takes jobs only while it is empty.
    if (nrow(batchtools::findJobs(reg = param$registry)) == 0) {
      withr::defer(suppressMessages(batchtools::clearRegistry(param$registry)), frame)
    }
  } else if (methods::is(param, "SnowParam") && !is_up) {
    stopped <- BiocParallel::bpbackend(param)
    withr::defer(disconnect(param, stopped), frame)
  }
}

# BiocParallel cannot stop a cluster that has a dead worker, and would go on using it.
disconnect <- function(param, stopped) {
  if (BiocParallel::bpisup(param)) {
    for (node in BiocParallel::bpbackend(param)) try(close(node$con), silent = TRUE)
    BiocParallel::`bpbackend<-`(param, stopped)
  }
}

# A worker cannot unpack anything that refers to this package until it knows where the package is.
enter_worker <- function(task, libraries, version, parcel) {
  tryCatch(
    {
      if (!isNamespaceLoaded("regsets")) .libPaths(c(libraries, .libPaths()))
      package <- loadNamespace("regsets")
      found <- getNamespaceVersion(package)
      if (found != version) stop("The worker has regsets ", found, ", not ", version, ".")
      package$work_on_task(task, unserialize(parcel))
    },
    # A condition's call and trace can hold all the data.
    error = function(error) list(number = task$number, error = simpleError(conditionMessage(error)))
  )
}
environment(enter_worker) <- baseenv()

work_on_task <- function(task, parcel) {
  threads <- min(parcel$threads, available_threads(), na.rm = TRUE)
  value <- parcel$work(parcel$shared, task$input, threads, function(done) NULL)
  # Saved here, a chunk outlives the process that asked for it. That process saves the chunk, or
  # reports the fault, if this one cannot reach the folder.
  is_saved <- !is.null(parcel$store) && tryCatch(
    save_chunk(parcel$store, task$genes, value),
    regsets_checkpoint_error = function(error) FALSE
  )
  list(number = task$number, value = value, is_saved = is_saved)
}

abort_unfinished <- function(job, ledger, store) {
  lost <- ledger$chunks(c("sent", "failed"))
  genes <- job$genes(if (length(lost) > 0) lost else ledger$chunks("waiting"))
  cli::cli_abort(
    c(
      "{job$label} failed on a worker, and {counted(genes, job$noun)} did not finish:
       {.val {some(genes, 10)}}.",
      i = if (!is.null(store)) "Finished work is in {.file {store$path}}. The same call resumes."
    ),
    class = "regsets_worker_error", genes = genes, call = NULL, parent = ledger$failure()
  )
}

regsets_version <- function() {
  unname(getNamespaceVersion("regsets"))
}
