#' Load a real study
#'
#' Downloads a study's public files once, checks them against their checksums, and builds the study
#' as Shen, Coruzzi and Shasha (2024) analysed it: a z-score for each sample, and their targets and
#' held-out pairs. The mouse study has two of their three batches, and the human one is a
#' substitute for theirs. The Arabidopsis study keeps the failed library `S90C-2`, as they did.
#'
#' @param name One of `"yeast"`, `"bsubtilis"`, `"arabidopsis"`, `"mouse"`, `"human"` and
#'   `"yeast-compendium"`. The last has 247 arrays in log2 with no time order.
#' @param ... Passed to [time_course()] or [steady_state()], to depart from the paper, as in
#'   `exclude = "S90C-2"`. The targets stay the paper's.
#' @param mirror Text: a folder or a base address that has the files as `OWNER/REPOSITORY/PATH`.
#'   `NULL` takes them from GitHub. Another computer's cache is such a folder.
#' @param cache Text: the folder that keeps the files. Deleting it is safe.
#' @return A list:
#'   * `data`: the result of [time_course()] or [steady_state()].
#'   * `regulators`: gene ids.
#'   * `targets`: the genes that have a gold regulator other than themselves and, in a time course,
#'     whose held-out z-scores have a standard deviation above 0.5.
#'   * `gold`: the curated network, with columns `regulator` and `target`.
#' @references Shen, Coruzzi and Shasha (2024), \doi{10.3389/fgene.2024.1371607}.
#' @examplesIf interactive()
#' study <- load_study("bsubtilis")
#' summary(study$data)
#' @export
load_study <- function(name, ..., mirror = NULL, cache = tools::R_user_dir("regsets", "cache")) {
  recipes <- list(
    yeast = build_yeast, bsubtilis = build_bsubtilis, arabidopsis = build_arabidopsis,
    mouse = build_mouse, human = build_human, "yeast-compendium" = build_compendium
  )
  check_choice(name, names(recipes))
  if (!is.null(mirror)) check_string(mirror)
  check_string(cache)
  changes <- list(...)
  if (!all(nzchar(rlang::names2(changes)))) cli::cli_abort("Arguments in {.arg ...} need names.")

  manifest <- study_table("manifest")
  files <- fetch_files(manifest[manifest$study == name, ], mirror, cache)
  sheet <- if (name != "yeast-compendium") study_table(name)
  # The files are fixed by their checksums, so the readers' remarks on them are no news.
  study <- suppressMessages(recipes[[name]](function(part) files[grepl(part, names(files))], sheet))
  x <- study$x[sort_ids(rownames(study$x)), , drop = FALSE]
  make <- function(...) if (is.null(sheet)) steady_state(x, ...) else time_course(x, sheet, ...)
  data <- do.call(make, utils::modifyList(study$settings, changes, keep.null = TRUE))
  as_published <- if (length(changes) > 0) suppressMessages(do.call(make, study$settings)) else data
  list(
    data = data, regulators = study$regulators,
    targets = published_targets(as_published, study$regulators, study$gold), gold = study$gold
  )
}

study_table <- function(name) {
  read_samples(system.file("studies", paste0(name, ".tsv"), package = "regsets", mustWork = TRUE))
}

published_targets <- function(tc, regulators, gold) {
  is_usable <- gold$regulator %in% regulators & gold$regulator != gold$target
  targets <- intersect(gene_ids(tc), gold$target[is_usable])
  if (!tc$lagged) {
    return(targets)
  }
  responses <- expression_of(tc, targets)[, tc$pairs$to[tc$pairs$held_out]]
  targets[apply(responses, 1, stats::sd) > 0.5]
}

# Gives the files' paths in the cache, named by their paths in their repositories.
fetch_files <- function(manifest, mirror, cache, call = caller_env()) {
  paths <- file.path(path.expand(cache), manifest$owner_repo, manifest$path)
  needed <- which(!has_checksum(paths, manifest$md5))
  if (length(needed) > 0) {
    sources <- file_sources(manifest, mirror)
    cli::cli_inform(c(
      i = "Fetching {counted(needed, 'file')} ({ceiling(sum(as.numeric(manifest$bytes[needed])) /
           1e6)} MB) into {.file {cache}}."
    ))
    show_progress <- progress_bar("Fetching", length(needed))
    for (i in needed) {
      fetch_file(sources[i], paths[i], manifest$md5[i], call)
      show_progress(match(i, needed))
    }
  }
  stats::setNames(paths, manifest$path)
}

file_sources <- function(manifest, mirror) {
  if (is.null(mirror)) {
    github <- "https://raw.githubusercontent.com"
    return(file.path(github, manifest$owner_repo, manifest$commit, manifest$path))
  }
  file.path(sub("/+$", "", mirror), manifest$owner_repo, manifest$path)
}

has_checksum <- function(paths, md5) {
  (unname(tools::md5sum(paths)) == md5) %in% TRUE
}

# A file gets its name in the cache only once it is whole and checked.
fetch_file <- function(source, path, md5, call) {
  dir.create(dirname(path), recursive = TRUE, showWarnings = FALSE)
  if (!dir.exists(dirname(path))) {
    cli::cli_abort("Cannot make {.file {dirname(path)}}: choose another {.arg cache}.", call = call)
  }
  write_atomically(path, call = call, function(partial) {
    if (grepl("^[a-zA-Z]{2,}://", source)) {
      download(source, partial, call)
    } else if (!file.copy(source, partial, copy.mode = FALSE)) {
      cli::cli_abort("{.arg mirror} has no file {.file {source}}.", call = call)
    }
    if (!has_checksum(partial, md5)) {
      cli::cli_abort(c(
        "{.file {source}} is corrupt or incomplete: its checksum is wrong.",
        i = "It was not kept. Try again, or use another {.arg mirror}."
      ), call = call)
    }
  })
}

download <- function(address, path, call) {
  withr::local_options(timeout = max(600, getOption("timeout")))
  # download.file() gives the cause in a warning, and then an error without it.
  causes <- character()
  note <- function(condition) causes <<- c(causes, conditionMessage(condition))
  status <- suppressWarnings(tryCatch(error = identity, withCallingHandlers(
    utils::download.file(address, path, mode = "wb", quiet = TRUE),
    warning = note
  )))
  if (!identical(status, 0L)) {
    cli::cli_abort(c(
      "Could not download {.url {address}}.",
      x = "{utils::tail(c('The download failed.', causes), 1)}",
      i = "Are you offline? Try again, which keeps the files that are done, or give a folder with a
           copy of them as {.arg mirror}."
    ), call = call)
  }
}
