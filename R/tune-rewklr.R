#' Tune RE-WKLR, and see what limits it
#'
#' `tune_rewklr()` fits every `sigma` with every `lambda` to the same bootstrap samples, and tests
#' each fit on the rows that its sample left out. Distances are computed once, and each kernel once.
#' `learning_curve()` varies the number of training rows, and `component_curve()` the number of
#' principal components; both test on a random quarter of the rows.
#'
#' `accuracy` is the mean of the two classes' accuracies, calling an event where the probability is
#' above `tau`. For a balanced sample with the default `tau`, that is plain accuracy at 0.5.
#'
#' @inheritParams rewklr
#' @param x A numeric matrix or data frame with a row for each case. The curves also take an
#'   [edge_classifier()], without `y`, and then use its training pairs and settings. Those pairs
#'   share genes, so this does not replace [evaluate_classifier()].
#' @param sigma,lambda Positive numbers to try. `"median"` stands for 0.25, 0.5, 1 and 2 times the
#'   median distance between rows.
#' @param rounds One whole number: how many times to resample. Each class keeps its size.
#' @param sizes Whole numbers of training rows, or `"auto"` for six up to all that there are.
#' @param components Whole numbers of components of the standardised columns.
#' @param ... Arguments for [rewklr()].
#' @return A tibble of means over rounds, with a [plot()][classifier_plots].
#'
#'   `tune_rewklr()`: `sigma`, `lambda`, `accuracy`, its standard deviation `sd`, `auroc`, whether
#'   every fit `converged`, and which row is `best` in accuracy among those that did.
#'
#'   The curves: `size` or `components`, `set` (`"training"` or `"test"`), `accuracy`, `sd` and
#'   `auroc`.
#' @examples
#' x <- matrix(rnorm(600), 200)
#' y <- rowSums(x^2) + rnorm(200) > 2.5
#' tuning <- tune_rewklr(x, y, rounds = 3)
#' tuning[tuning$best, ]
#' learning_curve(x, y, sizes = c(20, 120))
#' component_curve(x, y)
#' @export
tune_rewklr <- function(x, y, sigma = "median", lambda = c(0.01, 0.1, 1), rounds = 10,
                        tau = mean(y), bias_correction = TRUE,
                        landmarks = if (nrow(x) > 500) 500 else Inf, max_iterations = 100,
                        max_gb = 4, seed = NULL, threads = available_threads()) {
  call <- rlang::current_env()
  x <- as_cases(x, "x", call)
  y <- check_resamplable(as_classes(y, nrow(x), call), call)
  if (identical(sigma, "median")) sigma <- median_distance(x, call) * c(0.25, 0.5, 1, 2)
  sigma <- check_positive(sigma)
  lambda <- check_positive(lambda)
  check_count(rounds)
  threads <- check_threads(threads)
  seed <- resolve_seed(seed)
  settings <- rewklr_settings(
    nrow(x), tau, bias_correction, landmarks, max_iterations, max_gb, seed, call
  )
  counts <- with_own_seed(seed %/% 2, replicate(rounds, bootstrap_counts(y)))
  distances <- cpp_squared_distances(x, x[settings$rows, , drop = FALSE])
  per_sigma <- length(lambda) * rounds
  progress <- progress_bar("Tuning", length(sigma) * per_sigma)
  tuning <- do.call(rbind, lapply(seq_along(sigma), function(i) {
    fits <- cpp_fit_rewklr(
      distances, y, counts, c(settings, list(sigma = sigma[i], lambda = lambda)), threads,
      function(done) progress((i - 1) * per_sigma + done)
    )
    rated <- lapply(in_blocks(fits, rounds), rate_out_of_bag, counts, y, tau)
    cbind(sigma = sigma[i], lambda = lambda, do.call(rbind, rated))
  }))
  if (!all(tuning$converged)) {
    cli::cli_warn("{sum(!tuning$converged)} setting{?s} did not converge: see {.field converged}.")
  }
  best <- order(!tuning$converged, -tuning$accuracy, -tuning$auroc, -tuning$lambda)[1]
  tuning$best <- seq_len(nrow(tuning)) == best
  tibble::new_tibble(tuning, nrow = nrow(tuning), class = "regsets_tuning")
}

check_positive <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!is.numeric(x) || length(x) == 0 || !all(is.finite(x) & x > 1e-50)) {
    abort_argument(x, "positive numbers", arg, call)
  }
  unique(as.numeric(x))
}

check_resamplable <- function(y, call) {
  if (min(table(y)) < 4) cli::cli_abort("{.arg y} needs 4 rows of each class.", call = call)
  y
}

# Drawn within each class, and again until each has a row left out to test on.
bootstrap_counts <- function(y) {
  repeat {
    rows <- lapply(split(seq_along(y), y), function(rows) sample(rows, replace = TRUE))
    counts <- tabulate(unlist(rows), length(y))
    if (all(0:1 %in% y[counts == 0])) {
      return(counts)
    }
  }
}

rate_links <- function(link, y, tau) {
  is_right <- (link > stats::qlogis(tau)) == y
  c(accuracy = mean(tapply(is_right, y, mean)), ranking_areas(link, y == 1)["auroc"])
}

# `ratings` has a column for each round.
mean_rating <- function(ratings) {
  accuracy <- ratings["accuracy", ]
  data.frame(accuracy = mean(accuracy), sd = stats::sd(accuracy), auroc = mean(ratings["auroc", ]))
}

rate_out_of_bag <- function(fits, counts, y, tau) {
  ratings <- vapply(seq_along(fits), function(round) {
    is_out <- counts[, round] == 0
    rate_links(fits[[round]]$link[is_out], y[is_out], tau)
  }, numeric(2))
  cbind(mean_rating(ratings), converged = all(vapply(fits, `[[`, NA, "converged")))
}

#' @rdname tune_rewklr
#' @export
learning_curve <- function(x, y, sizes = "auto", rounds = 3, seed = NULL,
                           threads = available_threads(), ...) {
  call <- rlang::current_env()
  problem <- curve_problem(x, y, threads, list(...), call)
  most <- sum(training_counts(problem$y))
  if (identical(sizes, "auto")) sizes <- pmax(4, round(most / 2^(5:0)))
  sizes <- check_counts(sizes, 4, most)
  trace_curve(problem, "size", sizes, rounds, seed, call)
}

#' @rdname tune_rewklr
#' @export
component_curve <- function(x, y, components = c(1, 2, 4, 8, 16, 24, 36), rounds = 3, seed = NULL,
                            threads = available_threads(), ...) {
  call <- rlang::current_env()
  problem <- curve_problem(x, y, threads, list(...), call)
  components <- check_counts(components, 1, .Machine$integer.max)
  most <- ncol(principal_projection(problem$x, max(components), call))
  trace_curve(problem, "components", unique(pmin(components, most)), rounds, seed, call)
}

check_counts <- function(x, min, max, arg = caller_arg(x), call = caller_env()) {
  if (!is.numeric(x) || length(x) == 0) abort_argument(x, "whole numbers", arg, call)
  sort(unique(vapply(x, check_count, 0L, min, max, arg, call)))
}

curve_problem <- function(x, y, threads, options, call) {
  options$threads <- check_threads(threads, call)
  if (!inherits(x, "regsets_classifier")) {
    x <- as_cases(x, "x", call)
    y <- check_resamplable(as_classes(y, nrow(x), call), call)
    return(list(x = x, y = y, options = options))
  }
  if (!missing(y)) cli::cli_abort("A classifier brings its own {.arg y}.", call = call)
  own <- c(x$model$fit[c("sigma", "lambda", "tau")], x$settings["landmarks"])
  list(
    x = pair_features(x, x$training, options$threads), y = as.numeric(x$training$is_edge),
    components = x$settings$components, options = utils::modifyList(own, options)
  )
}

training_counts <- function(y) {
  floor(0.75 * tabulate(y + 1, 2))
}

trace_curve <- function(problem, varied, values, rounds, seed, call) {
  check_count(rounds, call = call)
  progress <- progress_bar("Fitting", length(values))
  curve <- with_own_seed(resolve_seed(seed, call), {
    # Every point uses the same splits, so that differences between them are not those of samples.
    shuffles <- replicate(rounds, lapply(split(seq_along(problem$y), problem$y), sample), FALSE)
    lapply(seq_along(values), function(i) {
      problem[[varied]] <- values[i]
      ratings <- lapply(shuffles, rate_split, problem, call)
      progress(i)
      do.call(rbind, lapply(c("training", "test"), function(set) {
        cbind(value = values[i], set = set, mean_rating(vapply(ratings, `[[`, numeric(2), set)))
      }))
    })
  })
  curve <- do.call(rbind, curve)
  names(curve)[1] <- varied
  tibble::new_tibble(curve, nrow = nrow(curve), class = "regsets_curve")
}

# `classes` holds the rows of each class in random order. The last quarter of each is the test.
rate_split <- function(classes, problem, call) {
  counts <- training_counts(problem$y)
  test <- unlist(Map(utils::tail, classes, -counts))
  if (!is.null(problem$size)) {
    events <- min(max(round(problem$size * counts[2] / sum(counts)), 1), problem$size - 1)
    counts <- c(problem$size - events, events)
  }
  training <- unlist(Map(utils::head, classes, counts))
  x <- problem$x
  if (!is.null(problem$components)) {
    x <- x %*% principal_projection(x[training, , drop = FALSE], problem$components, call)
  }
  y <- problem$y
  fit <- rlang::inject(rewklr(x[training, , drop = FALSE], y[training], !!!problem$options))
  link <- stats::predict(fit, x[test, , drop = FALSE], "link", problem$options$threads)
  list(
    training = rate_links(fit$link, y[training], fit$tau), test = rate_links(link, y[test], fit$tau)
  )
}
