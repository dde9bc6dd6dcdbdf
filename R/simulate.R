#' Simulate a study with planted regulator sets
#'
#' The package's built-in example. Each regulator follows a smooth profile in each condition, and
#' each replicate strays from it. A target's next level is half its current one, plus the effects of
#' two regulators, plus noise. The targets take turns at four kinds:
#'
#' * `"single"`: two regulators add up.
#' * `"twin"`: the same, but each of the two has a noisy copy, so there is an alternative set.
#' * `"product"`: two regulators multiply.
#' * `"null"`: no regulator has any effect.
#'
#' @param regulators,targets Each one whole number: how many such genes to make. A third of the
#'   regulators come in twins.
#' @param conditions,replicates,times Each one whole number: the design.
#' @param noise One number: the standard deviation of the targets' noise. Regulators have one of
#'   about 1.
#' @param kinds Text: which of the four kinds of target to make.
#' @inheritParams shared_arguments
#' @return A study: a list of
#'   * `data`, a [time_course()], and the `expression` matrix and `samples` sheet behind it;
#'   * `regulators` and `targets`, as text;
#'   * `gold`, the true edges: `regulator`, `target` and `sign`;
#'   * `truth`, a row for each target: `target`, `kind`, its regulators `first` and `second`, their
#'     `first_effect`, `second_effect` and `product_effect`, and `first_twin` and `second_twin`.
#' @examples
#' study <- simulate_time_course(seed = 1)
#' study$data
#' study$truth
#' @export
simulate_time_course <- function(regulators = 60, targets = 24, conditions = 4, replicates = 3,
                                 times = 11, noise = 0.4,
                                 kinds = c("single", "twin", "product", "null"), seed = NULL) {
  check_count(regulators, min = 6)
  check_count(targets)
  check_count(conditions)
  check_count(replicates)
  check_count(times, min = 3)
  check_number(noise, min = 0)
  kinds <- rlang::arg_match(kinds, multiple = TRUE)
  grid <- expand.grid(
    step = seq_len(times), replicate = seq_len(replicates), condition = seq_len(conditions)
  )
  series <- sprintf("c%d_r%d", grid$condition, grid$replicate)
  samples <- tibble::tibble(
    sample = paste0(series, "_t", grid$step), condition = paste0("c", grid$condition),
    series = series, time = 30 * (grid$step - 1)
  )
  tf <- numbered("TF", regulators)
  with_own_seed(resolve_seed(seed), {
    truth <- plant_targets(numbered("gene", targets), tf, kinds)
    x <- simulate_regulators(tf, grid)
    x <- rbind(x, simulate_targets(truth, x, grid$step, noise))
  })
  colnames(x) <- samples$sample
  planted <- truth[truth$kind != "null", ]
  gold <- list(
    regulator = c(planted$first, planted$second), target = rep(planted$target, 2),
    sign = as.integer(sign(c(planted$first_effect, planted$second_effect)))
  )
  list(
    data = time_course(x, samples, normalize = "none"), regulators = tf, targets = truth$target,
    gold = tibble::new_tibble(gold, nrow = 2 * nrow(planted), class = "regsets_edges"),
    truth = truth, expression = x, samples = samples
  )
}

numbered <- function(prefix, count) {
  sprintf("%s%0*d", prefix, nchar(as.integer(count)), seq_len(count))
}

# The first regulators have twins, which follow them in the list.
twin_count <- function(regulators) {
  max(2, length(regulators) %/% 6)
}

plant_targets <- function(targets, regulators, kinds) {
  count <- length(targets)
  kind <- rep_len(kinds, count)
  twins <- twin_count(regulators)
  lone <- seq(2 * twins + 1, length(regulators))
  chosen <- vapply(kind, function(k) sample(if (k == "twin") seq_len(twins) else lone, 2), 1:2)
  chosen[, kind == "null"] <- NA
  twin <- ifelse(kind == "twin", twins, NA)
  effect <- function(used) used * sample(c(-1, 1), count, TRUE) * stats::runif(count, 0.7, 1)
  adds <- kind %in% c("single", "twin")
  tibble::tibble(
    target = targets, kind = kind,
    first = regulators[chosen[1, ]], second = regulators[chosen[2, ]],
    first_effect = effect(adds), second_effect = effect(adds),
    product_effect = effect(kind == "product"),
    first_twin = regulators[chosen[1, ] + twin], second_twin = regulators[chosen[2, ] + twin]
  )
}

simulate_regulators <- function(regulators, grid) {
  count <- length(regulators)
  by_condition <- function(min, max) {
    matrix(stats::runif(count * max(grid$condition), min, max), count)[, grid$condition]
  }
  angle <- by_condition(0.3, 1) * rep(grid$step, each = count) + by_condition(0, 2 * pi)
  strays <- matrix(stats::rnorm(count * nrow(grid), sd = 0.75), count)
  for (i in which(grid$step > 1)) strays[, i] <- 0.3 * strays[, i - 1] + strays[, i]
  x <- 0.85 * sin(angle) + strays
  originals <- seq_len(twin_count(regulators))
  x[originals + max(originals), ] <- x[originals, ] + stats::rnorm(length(x[originals, ]), sd = 0.2)
  rownames(x) <- regulators
  x
}

simulate_targets <- function(truth, x, step, noise) {
  first <- x[match(truth$first, rownames(x), nomatch = 1), , drop = FALSE]
  second <- x[match(truth$second, rownames(x), nomatch = 1), , drop = FALSE]
  drive <- truth$first_effect * first + truth$second_effect * second +
    truth$product_effect * first * second
  y <- matrix(stats::rnorm(length(drive), sd = noise), nrow(truth), dimnames = list(truth$target))
  for (i in which(step > 1)) y[, i] <- y[, i] + 0.5 * y[, i - 1] + drive[, i - 1]
  y
}
