# The real studies are not part of the package. REGSETS_DATA names the folder that holds them.
shared_path <- function(...) {
  folder <- Sys.getenv("REGSETS_DATA")
  testthat::skip_if(!nzchar(folder), "REGSETS_DATA is not set")
  file.path(folder, ...)
}
