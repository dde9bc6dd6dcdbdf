#' Default number of threads
#'
#' All the cores that this R process may use. It respects a scheduler's allocation, a container's
#' quota, `options(mc.cores)` and the limit of two under `R CMD check`.
#'
#' @return One integer.
#' @examples
#' available_threads()
#' @export
available_threads <- function() {
  as.integer(parallelly::availableCores())
}

#' Arguments that many functions share
#'
#' @param seed One whole number, or `NULL` to draw one from R's generator, so that [set.seed()]
#'   works.
#' @param threads One whole number: how many threads to use.
#' @name shared_arguments
#' @keywords internal
NULL

resolve_seed <- function(seed, call = caller_env()) {
  if (is.null(seed)) {
    return(sample.int(.Machine$integer.max, 1))
  }
  check_count(seed, min = -.Machine$integer.max, call = call)
}

check_threads <- function(threads, call = caller_env()) {
  check_count(threads, max = 1024, call = call)
}

# Runs `code` on a generator of its own, whatever kind the user has set, and leaves theirs alone.
with_own_seed <- function(seed, code) {
  withr::with_seed(
    seed, code,
    .rng_kind = "Mersenne-Twister", .rng_normal_kind = "Inversion", .rng_sample_kind = "Rejection"
  )
}

# Gives the function that the C++ runner calls with the number of finished tasks. The bar closes
# when `frame` returns.
progress_bar <- function(label, total, frame = parent.frame()) {
  # A knitted document would keep every update as a block of output.
  if (isTRUE(getOption("knitr.in.progress"))) {
    return(function(done) NULL)
  }
  id <- cli::cli_progress_bar(label, total = total, auto_terminate = FALSE, .envir = frame)
  function(done) cli::cli_progress_update(id = id, set = done, .envir = frame)
}

# Byte order is the same in every locale, which keeps results the same on every machine.
sort_ids <- function(ids) {
  sort(enc2utf8(ids), method = "radix")
}
