# Calls `write` with a temporary path, and puts that file in place only once `write` has returned.
# An error or interrupt so leaves `path` as it was. The temporary path ends as `path` does, for
# writers that choose a format by extension.
write_atomically <- function(path, write, arg = caller_arg(path), call = caller_env()) {
  check_string(path, arg, call)
  # Following a link keeps it a link.
  destination <- normalizePath(path, mustWork = FALSE)
  folder <- dirname(destination)
  problem <- if (dir.exists(destination)) {
    "it is a folder"
  } else if (!dir.exists(folder)) {
    "its folder does not exist"
  } else if (any(file.access(c(folder, destination[file.exists(destination)]), 2) != 0)) {
    "permission is denied"
  }
  if (!is.null(problem)) cli::cli_abort("Cannot write {.file {path}}: {problem}.", call = call)

  temporary <- tempfile(".partial-", folder, paste0("-", basename(path)))
  on.exit(unlink(temporary, expand = FALSE))
  write(temporary)
  if (file.exists(destination)) Sys.chmod(temporary, file.mode(destination), use_umask = FALSE)
  if (!file.rename(temporary, destination)) {
    cli::cli_abort("Cannot replace {.file {path}}.", call = call)
  }
  invisible(path)
}
