# A checkpoint is a folder. `run-<MD5>.rds` says what is being computed, and each
# `<pass>-<MD5>.rds` holds the results of one chunk. A file's name holds the checksum of its bytes,
# so damage shows before anything is read. Every future format must keep `run-<MD5>.rds`, with its
# `format` and `version`.

checkpoint_format <- 1L

abort_checkpoint <- function(message, call = NULL, frame = parent.frame(), ...) {
  cli::cli_abort(message, class = "regsets_checkpoint_error", call = call, .envir = frame, ...)
}

# Gives the run that the folder holds, with its `id`, or NULL if there is none yet.
read_run <- function(path, call = caller_env()) {
  check_string(path, "checkpoint", call)
  if (file.exists(path) && !dir.exists(path)) {
    abort_checkpoint("{.arg checkpoint} must be a folder, and {.file {path}} is a file.", call)
  }
  if (length(list.files(path)) == 0) {
    return(NULL)
  }
  file <- checkpoint_files(path, "run")[1]
  if (is.na(file) || !is_intact(file)) {
    abort_checkpoint(c(
      if (is.na(file)) {
        "{.file {path}} holds other files, and is not a checkpoint."
      } else {
        "The checkpoint cannot be matched to this call, because {.file {file}} is damaged."
      },
      i = "Give a new or empty folder."
    ), call)
  }
  run <- readRDS(file)
  check_format(run, checkpoint_format, "checkpoint", call)
  c(run, id = basename(file))
}

# Starts a checkpoint, or checks that the `stored` run is this one. Gives `path` and `run`, which
# with the name of a `pass` make the store for its chunks.
open_checkpoint <- function(path, stored, tc, problem, targets, has_default_rule,
                            call = caller_env()) {
  run <- list(
    format = checkpoint_format, version = regsets_version(), data = tc, targets = targets,
    regulators = problem$regulators, allowed = problem$allowed, seed = problem$seed,
    settings = rule_settings(problem), default_rule = if (has_default_rule) problem$rule
  )
  if (is.null(stored)) {
    dir.create(path, showWarnings = FALSE, recursive = TRUE)
    stored <- list(id = write_checked(run, path, "run"))
  } else {
    check_same_run(stored, run, path, call)
    leftovers <- list.files(path, "^[.]partial-chunk-", all.files = TRUE, full.names = TRUE)
    unlink(leftovers, expand = FALSE)
    if (stored$version != run$version) {
      cli::cli_inform(c(
        "!" = "The checkpoint was started by regsets {stored$version}. Its results are kept, and
               regsets {run$version} computes any that are missing.",
        i = "For a fit from one version alone, give a new folder."
      ))
    }
  }
  list(path = normalizePath(path), run = stored$id)
}

pass_store <- function(checkpoint, pass) {
  if (!is.null(checkpoint)) c(checkpoint, pass = pass)
}

# The rule as a flat list of plain values.
rule_settings <- function(problem) {
  rule <- unclass(problem$rule)
  learner <- unclass(rule$learner)
  own <- if (learner$type == "custom") {
    code <- lapply(learner[c("fit", "predict", "importance")], code_of)
    c(code, list(behaviour = try_out(problem)))
  } else {
    learner[names(learner) != "type"]
  }
  settings <- rule[!names(rule) %in% c("type", "learner")]
  c(list(rule = rule$type, learner = learner$type), settings, own)
}

code_of <- function(fn) {
  gsub("\\s+", "", paste(deparse(fn), collapse = ""))
}

# The code of a custom learner does not show the values that it captures, but its results do.
try_out <- function(problem) {
  columns <- seq_len(min(20, length(problem$regulators), max(1, nrow(problem$x) %/% 4)))
  y <- unname(problem$x[, 1]) + sin(seq_len(nrow(problem$x)))
  tryCatch(
    problem$learner$train(columns, y, TRUE, FALSE, 1L)[c("training_predictions", "importance")],
    error = function(error) NULL
  )
}

check_same_run <- function(stored, run, path, call) {
  reason <- data_difference(stored$data, run$data) %||%
    id_difference(stored$regulators, run$regulators, "regulators") %||%
    (if (!identical(stored$allowed, run$allowed)) "It has other allowed edges.") %||%
    id_difference(stored$targets, run$targets, "targets") %||%
    setting_difference(c(stored$settings, stored["seed"]), c(run$settings, run["seed"]))
  if (!is.null(reason)) {
    abort_checkpoint(c(
      "The checkpoint in {.file {path}} belongs to another run.",
      x = "{reason}", i = "Repeat that run's call to resume it, or give a new folder."
    ), call)
  }
}

id_difference <- function(stored, given, noun) {
  extra <- setdiff(stored, given)
  absent <- setdiff(given, stored)
  if (length(extra) > 0) {
    paste0("It has other ", noun, ": it includes ", quoted(extra[1]), ".")
  } else if (length(absent) > 0) {
    paste0("It has other ", noun, ": it lacks ", quoted(absent[1]), ".")
  }
}

# Both are normalised here and now, so the order of the input and the machine do not matter.
data_difference <- function(stored, given) {
  genes <- sort_ids(gene_ids(given))
  reason <- id_difference(gene_ids(stored), genes, "genes in its data")
  if (!is.null(reason)) {
    return(reason)
  }
  design <- function(tc) {
    samples <- tc$samples[order(enc2utf8(tc$samples$sample), method = "radix"), ]
    c(tc["lagged"], tc$pairs[names(stored$pairs)], samples[names(stored$samples)])
  }
  if (!isTRUE(all.equal(design(stored), design(given), tolerance = 1e-12))) {
    return("Its data has other samples, pairs or held-out pairs.")
  }
  for (block in in_blocks(genes, max(1, 1e6 %/% nrow(given$samples)))) {
    values <- by_sample(given, block)
    gap <- abs(sample_rows(by_sample(stored, block), rownames(values)) - values)
    differs <- colSums(gap > 1e-12 * max(abs(values))) > 0
    if (any(differs)) {
      return(paste0("It has other expression values, as for ", quoted(block[differs][1]), "."))
    }
  }
}

setting_difference <- function(stored, given) {
  for (name in names(stored)) {
    tolerance <- if (name == "behaviour") 1e-8 else 0
    if (isTRUE(all.equal(stored[[name]], given[[name]], tolerance = tolerance))) next
    return(switch(name,
      fit = ,
      predict = ,
      importance = paste0("Its custom learner has another `", name, "` function."),
      behaviour = "Its custom learner gave other results on the same data.",
      mtry = "It has another `mtry`.",
      paste0("Its `", name, "` is ", stored[[name]], ", not ", given[[name]], ".")
    ))
  }
}

checkpoint_files <- function(path, kind) {
  list.files(path, paste0("^", kind, "-[0-9a-f]{32}[.]rds$"), full.names = TRUE)
}

is_intact <- function(files) {
  endsWith(files, paste0("-", tools::md5sum(files), ".rds"))
}

# Gives the name of the new file, which appears only once it is whole.
write_checked <- function(object, path, kind) {
  bytes <- serialize(object, NULL, version = 3)
  temporary <- tempfile(paste0(".partial-chunk-", Sys.getpid(), "-"), path)
  on.exit(unlink(temporary, expand = FALSE))
  # R only warns when a file cannot be opened, filled or renamed.
  reason <- NULL
  note <- function(condition) reason <<- reason %||% conditionMessage(condition)
  tryCatch(
    withCallingHandlers(
      {
        writeBin(bytes, temporary)
        if (!is.null(reason) || file.size(temporary) != length(bytes)) stop("the file is cut short")
        name <- paste0(kind, "-", tools::md5sum(temporary), ".rds")
        file.rename(temporary, file.path(path, name))
      },
      warning = function(warning) {
        note(warning)
        invokeRestart("muffleWarning")
      }
    ),
    error = note
  )
  if (!is.null(reason)) {
    abort_checkpoint(c(
      "Cannot write to the checkpoint {.file {path}}: {reason}.",
      i = "Check that the folder can be written to, and that its disk has room.",
      i = if (kind != "run") "What it holds is kept, and the same call resumes from there."
    ))
  }
  name
}

save_chunk <- function(store, targets, value) {
  chunk <- list(run = store$run, version = regsets_version(), targets = targets, value = value)
  write_checked(chunk, store$path, store$pass)
  TRUE
}

read_chunks <- function(store) {
  files <- checkpoint_files(store$path, store$pass)
  is_whole <- is_intact(files)
  if (!all(is_whole)) {
    cli::cli_inform(c("!" = "Computing {sum(!is_whole)} damaged chunk{?s} again."))
    unlink(files[!is_whole], expand = FALSE)
  }
  Filter(function(chunk) identical(chunk$run, store$run), lapply(files[is_whole], readRDS))
}

# Gives the stored chunks' `rows` in `targets`, and their `values`. Chunks can overlap, where the
# jobs of a killed run went on beside its successor.
restore_chunks <- function(store, targets) {
  chunks <- read_chunks(store)
  genes <- lapply(chunks, `[[`, "targets")
  rows <- unname(split(match(unlist(genes), targets), rep(seq_along(genes), lengths(genes))))
  is_taken <- logical(length(targets))
  is_used <- logical(length(chunks))
  for (i in order(-lengths(rows))) {
    is_used[i] <- !anyNA(rows[[i]]) && all(diff(rows[[i]]) == 1) && !any(is_taken[rows[[i]]])
    if (is_used[i]) is_taken[rows[[i]]] <- TRUE
  }
  if (any(is_used)) {
    cli::cli_inform(c(
      i = "The checkpoint holds the {store$pass} for {sum(is_taken)} of
           {length(targets)} target{?s}."
    ))
  }
  list(rows = rows[is_used], values = lapply(chunks[is_used], `[[`, "value"))
}
