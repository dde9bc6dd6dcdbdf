#' Paired permutation test
#'
#' Tests whether paired measurements differ on average, by flipping the signs of their differences,
#' and gives a bias-corrected bootstrap interval for the mean difference.
#'
#' The test is two-sided. It is exact, going through every assignment of signs, for up to 16 pairs
#' and wherever `resamples` would be enough for that. Otherwise the data counts as one more
#' resample, so the p-value is never 0. The interval tends to be too narrow below about 30 pairs.
#'
#' Pairs must be independent. The errors of co-expressed genes are not, so compare models with
#' [pairwise_tests()].
#'
#' @param x,y Numeric vectors of one length, paired by position. A pair with a missing value is
#'   left out.
#' @param resamples One whole number from 100 to a million: how many times to resample.
#' @param conf_level One number between 0 and 1: the interval's confidence level.
#' @inheritParams shared_arguments
#' @return An `htest`, as from [t.test()]. Its `estimate` is the mean of `x - y`.
#' @examples
#' with(sleep, paired_test(extra[group == 2], extra[group == 1], seed = 1))
#' @export
paired_test <- function(x, y, resamples = 10000, conf_level = 0.95, seed = NULL,
                        threads = available_threads()) {
  data_name <- paste(deparse1(substitute(x)), "and", deparse1(substitute(y)))
  differences <- paired_differences(x, y)
  settings <- resampling(resamples, conf_level, seed, threads)
  test <- cpp_paired_tests(matrix(differences), numeric(), settings)
  structure(
    list(
      parameter = c(pairs = length(differences)), p.value = test$p.value,
      conf.int = structure(c(test$conf.low, test$conf.high), conf.level = settings$conf_level),
      estimate = c("mean difference" = mean(differences)), null.value = c("mean difference" = 0),
      alternative = "two.sided", data.name = data_name,
      method = sprintf(
        "Paired sign-flip test (%s)",
        if (test$exact) "exact" else paste(settings$resamples, "resamples")
      )
    ),
    class = "htest"
  )
}

paired_differences <- function(x, y, call = caller_env()) {
  if (!is.numeric(x) || NCOL(x) > 1) abort_argument(x, "a numeric vector", "x", call)
  if (!is.numeric(y) || NCOL(y) > 1) abort_argument(y, "a numeric vector", "y", call)
  if (length(x) != length(y)) {
    cli::cli_abort(
      "{.arg x} and {.arg y} must have one length, not {length(x)} and {length(y)}.",
      call = call
    )
  }
  if (setequal(names(x), names(y)) && !identical(names(x), names(y))) {
    cli::cli_abort(c(
      "{.arg x} and {.arg y} have the same names in different orders.",
      i = "They are paired by position. {.code y[names(x)]} puts them in one order."
    ), call = call)
  }
  differences <- (as.numeric(x) - as.numeric(y))[!is.na(x) & !is.na(y)]
  if (!is.finite(sum(abs(differences)) * length(differences))) {
    cli::cli_abort("{.arg x} and {.arg y} must hold finite numbers.", call = call)
  }
  if (length(differences) < 2) {
    cli::cli_abort("The test needs two complete pairs, not {length(differences)}.", call = call)
  }
  differences
}

resampling <- function(resamples, conf_level, seed, threads, call = caller_env()) {
  list(
    resamples = check_count(resamples, 100, 1e6, call = call),
    conf_level = check_number(conf_level, 0, 1, open = TRUE, call = call),
    threads = check_threads(threads, call), seed = resolve_seed(seed, call)
  )
}
