#' Rare-event weighted kernel logistic regression
#'
#' Fits `P(y = 1) = logistic(b + K alpha)` with the Gaussian kernel
#' `K = exp(-|x - x'|^2 / (2 sigma^2))`. Rows are weighted so that a sample rich in events gives
#' probabilities for a population in which their share is `tau`. Columns are used as they are, so
#' put them on comparable scales.
#'
#' @param x A numeric matrix or data frame with a row for each case.
#' @param y The class of each row: 0 and 1, logical, or a factor whose second level is the event.
#' @param sigma The kernel's width: one positive number, or `"median"` for the median distance
#'   between rows.
#' @param lambda One positive number: the penalty is `lambda / 2 * alpha' K alpha`.
#' @param tau One number between 0 and 1: the share of events in the population.
#' @param bias_correction `TRUE` or `FALSE`: whether to subtract King and Zeng's estimate of the
#'   small-sample bias. Where that one step would overshoot, as it does for nearly separable
#'   classes, the equations that it approximates are solved instead.
#' @param landmarks One whole number: how many random rows carry a kernel (a Nystrom basis). `Inf`
#'   or `NULL` takes every row, which is the exact fit. A narrow kernel needs more landmarks.
#' @param max_iterations One whole number: the most Newton steps. A fit that needs more warns.
#' @param max_gb One number: a fit that needs more gigabytes of memory is refused.
#' @inheritParams shared_arguments
#' @return An object of class `regsets_rewklr`. `coef()` gives the intercept and then `alpha`, one
#'   for each landmark. `$converged` says whether the fit reached its optimum.
#' @references Maalouf and Trafalis (2011), as used by Al-Aamri et al. (2020)
#'   \doi{10.1177/1176934320920310}.
#' @seealso [tune_rewklr()], [edge_classifier()]
#' @examples
#' x <- matrix(rnorm(400), 200)
#' y <- rowSums(x^2) + rnorm(200) > 2
#' fit <- rewklr(x, y, tau = 0.05)
#' fit
#' predict(fit, rbind(c(0, 0), c(2, 2)))
#' @export
rewklr <- function(x, y, sigma = "median", lambda = 0.1, tau = mean(y), bias_correction = TRUE,
                   landmarks = if (nrow(x) > 2000) 500 else Inf, max_iterations = 100, max_gb = 4,
                   seed = NULL, threads = available_threads()) {
  call <- rlang::current_env()
  x <- as_cases(x, "x", call)
  y <- as_classes(y, nrow(x), call)
  if (identical(sigma, "median")) sigma <- median_distance(x, call)
  check_number(sigma, min = 1e-50)
  check_number(lambda, min = 0, open = TRUE)
  threads <- check_threads(threads)
  settings <- rewklr_settings(
    nrow(x), tau, bias_correction, landmarks, max_iterations, max_gb, seed, call
  )
  anchors <- x[settings$rows, , drop = FALSE]
  fit <- cpp_fit_rewklr(
    cpp_squared_distances(x, anchors), y, matrix(1, nrow(x)),
    c(settings, sigma = unname(sigma), lambda = unname(lambda)), threads, identity
  )[[1]]
  if (!fit$converged) {
    cli::cli_warn(c(
      "The fit did not converge in {max_iterations} step{?s}.",
      i = "Raise {.arg lambda} or {.arg max_iterations}."
    ))
  }
  structure(
    list(
      coefficients = c(fit$intercept, fit$alpha), landmarks = anchors, rows = settings$rows,
      link = drop(fit$link), events = sum(y), sigma = sigma, lambda = lambda, tau = tau,
      bias_correction = bias_correction, iterations = fit$iterations, converged = fit$converged
    ),
    class = "regsets_rewklr"
  )
}

#' @rdname rewklr
#' @param object The result of `rewklr()`.
#' @param newdata Rows like those of `x`, or `NULL` for the training rows. Named columns are matched
#'   by name.
#' @param type `"response"` for probabilities, `"link"` for log odds, or `"class"` for 1 where the
#'   probability is above 0.5 and 0 elsewhere.
#' @param ... Not used.
#' @export
predict.regsets_rewklr <- function(object, newdata = NULL, type = "response",
                                   threads = available_threads(), ...) {
  rlang::check_dots_empty()
  check_choice(type, c("response", "link", "class"))
  threads <- check_threads(threads)
  link <- object$link
  if (!is.null(newdata)) {
    newdata <- columns_like(newdata, object$landmarks, rlang::current_env())
    link <- cpp_kernel_sum(object, newdata, TRUE, threads)
  }
  switch(type,
    response = stats::plogis(link),
    link = link,
    class = as.integer(link > 0)
  )
}

#' @export
print.regsets_rewklr <- function(x, ...) {
  n <- length(x$link)
  cat(
    sprintf(
      "RE-WKLR on %s (%s events) of %s\n",
      counted(x$link, "row"), with_commas(x$events), counted(x$landmarks[1, ], "column")
    ),
    sprintf(
      "%s; sigma %.3g, lambda %.3g, tau %.3g; bias %s\n",
      if (length(x$rows) == n) "Exact" else counted(x$rows, "landmark"),
      x$sigma, x$lambda, x$tau, if (x$bias_correction) "corrected" else "not corrected"
    ),
    if (x$converged) "Converged" else "Did NOT converge",
    " in ", counted(seq_len(x$iterations), "step"), "\n",
    sep = ""
  )
  invisible(x)
}

with_commas <- function(number) {
  format(number, big.mark = ",", scientific = FALSE, trim = TRUE)
}

as_cases <- function(x, arg, call) {
  if (is.data.frame(x) || (is.numeric(x) && is.null(dim(x)))) x <- as.matrix(x)
  if (!is.matrix(x) || !is.numeric(x) || ncol(x) == 0) {
    abort_argument(x, "a numeric matrix, or a data frame of numbers", arg, call)
  }
  if (!is.double(x)) storage.mode(x) <- "double"
  check_squarable(x, arg, call)
}

check_squarable <- function(x, arg, call) {
  if (length(x) > 0 && !isTRUE(max(-min(x), max(x)) < 1e100)) {
    at <- arrayInd(which(is.na(x) | abs(x) >= 1e100)[1], dim(x))
    cli::cli_abort(c(
      "{.arg {arg}} has a missing, infinite or huge value.",
      x = sprintf("It is %g in row %d, column %d.", x[at], at[1], at[2])
    ), call = call)
  }
  x
}

columns_like <- function(newdata, x, call) {
  wanted <- colnames(x)
  is_named <- !is.null(wanted) && !is.null(colnames(newdata)) && !anyDuplicated(wanted)
  if (is_named && !identical(wanted, colnames(newdata))) {
    absent <- setdiff(wanted, colnames(newdata))
    if (length(absent) > 0) {
      cli::cli_abort("{.arg newdata} has no column {.val {some(absent)}}.", call = call)
    }
    newdata <- newdata[, match(wanted, colnames(newdata)), drop = FALSE]
  }
  newdata <- as_cases(newdata, "newdata", call)
  if (ncol(newdata) != ncol(x)) {
    cli::cli_abort(
      "{.arg newdata} has {ncol(newdata)} column{?s}, but the model has {ncol(x)}.",
      call = call
    )
  }
  newdata
}

as_classes <- function(y, n, call) {
  if (is.factor(y) && nlevels(y) <= 2) y <- as.integer(y) - 1
  if (anyNA(y)) cli::cli_abort("{.arg y} is missing in row {which(is.na(y))[1]}.", call = call)
  if (!(is.numeric(y) || is.logical(y)) || !all(y %in% 0:1)) {
    abort_argument(y, "0 and 1, logical, or a factor with two levels", "y", call)
  }
  if (length(y) != n) {
    cli::cli_abort("{.arg y} has {length(y)} value{?s}, but {.arg x} has {n} row{?s}.", call = call)
  }
  if (length(unique(y)) < 2) {
    cli::cli_abort("{.arg y} has only one class. It needs events and non-events.", call = call)
  }
  as.numeric(y)
}

median_distance <- function(x, call, most_rows = 500) {
  rows <- with_own_seed(1, draw(seq_len(nrow(x)), most_rows))
  distances <- stats::dist(x[rows, , drop = FALSE])
  if (!any(distances > 0)) {
    cli::cli_abort("The rows of {.arg x} are alike, so they give no {.arg sigma}.", call = call)
  }
  stats::median(distances[distances > 0])
}

# Up to `size` of `items`, in random order.
draw <- function(items, size) {
  items[sample.int(length(items), min(size, length(items)))]
}

rewklr_settings <- function(n, tau, bias_correction, landmarks, max_iterations, max_gb, seed,
                            call) {
  check_number(tau, min = 0, max = 1, open = TRUE, call = call)
  check_flag(bias_correction, call = call)
  check_count(max_iterations, call = call)
  check_number(max_gb, min = 0, open = TRUE, call = call)
  if (is.null(landmarks) || identical(landmarks, Inf)) landmarks <- n
  landmarks <- min(check_count(landmarks, call = call), n)
  # The distances, the kernel, and a factor or the features.
  needed <- 8e-9 * landmarks * (3 * n + if (landmarks < n) 5 * landmarks else 0)
  if (needed > max_gb) {
    cli::cli_abort(c(
      "{if (landmarks == n) 'An exact' else 'This'} fit of {with_commas(n)} rows needs
       {signif(needed, 2)} GB of memory, and {.arg max_gb} is {max_gb}.",
      i = "Use fewer {.arg landmarks}, or raise {.arg max_gb}."
    ), call = call)
  }
  list(
    rows = sort(with_own_seed(resolve_seed(seed, call), draw(seq_len(n), landmarks))),
    tau = tau, bias_correction = bias_correction, max_iterations = max_iterations
  )
}
