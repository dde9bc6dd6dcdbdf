# Installs the missing packages of some DESCRIPTION fields.
# Usage: Rscript dependencies.R DESCRIPTION FIELD...

listed_packages <- function(description, fields) {
  entries <- read.dcf(description, fields)
  names <- trimws(sub("\\(.*", "", unlist(strsplit(entries[!is.na(entries)], ","))))
  setdiff(names, c("R", ""))
}

missing_packages <- function(packages) {
  packages[!nzchar(vapply(packages, function(name) system.file(package = name), ""))]
}

install_from_debian <- function(packages) {
  system2("apt-get", c("update", "-qq"))
  offered <- system2("apt-cache", c("pkgnames", "r-"), stdout = TRUE)
  built <- intersect(outer(c("r-cran-", "r-bioc-"), tolower(packages), paste0), offered)
  system2(
    "apt-get", c("install", "-y", "-qq", "--no-install-recommends", built),
    env = "DEBIAN_FRONTEND=noninteractive"
  )
}

install_from_repositories <- function(packages) {
  own <- getOption("repos")
  own <- own[own != "@CRAN@"]
  # R's own list supplies Bioconductor, and CRAN where the user has chosen no mirror.
  if (!"CRAN" %in% names(own)) utils::chooseCRANmirror(ind = 1, local.only = TRUE)
  utils::setRepositories(ind = 1:2)
  repositories <- unique(c(own, getOption("repos")))
  utils::install.packages(packages, lib = .libPaths()[1], repos = repositories, Ncpus = 2)
}

arguments <- commandArgs(trailingOnly = TRUE)
wanted <- missing_packages(listed_packages(arguments[1], arguments[-1]))
is_debian_root <- Sys.info()[["effective_user"]] == "root" && file.exists("/etc/debian_version")
# Debian's builds suit only Debian's own R.
if (length(wanted) > 0 && is_debian_root && R.home() == "/usr/lib/R") install_from_debian(wanted)
wanted <- missing_packages(wanted)
if (length(wanted) > 0) install_from_repositories(wanted)
wanted <- missing_packages(wanted)
if (length(wanted) > 0) stop("Could not install: ", toString(wanted), call. = FALSE)
