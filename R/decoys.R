#' Would any genes do as well as the regulators?
#'
#' Repeats the screen of [find_sets()] with decoys: for each regulator, the gene that is not a
#' regulator and is most like it in the mean and spread of its training values. If the decoys
#' predict about as many targets, the sets reflect the state of the cells rather than regulation.
#'
#' Where there are fewer other genes than regulators, as many regulators as can be matched are drawn
#' at random, and screened again themselves, so that both sides have equal numbers.
#'
#' @param fit The result of [find_sets()] under [rule_validated()].
#' @inheritParams shared_arguments
#' @return A tibble with a row each for the `candidates` `"regulators"` and `"decoys"`: the number
#'   of such `genes`, of `targets` screened, of those that are `predictable` at the rule's false
#'   discovery rate and of those that are also `specific`, and the mean held-out `rmse_all`. Its
#'   attribute `matches` is a tibble of each `regulator` and its `decoy`.
#' @examples
#' study <- simulate_time_course(regulators = 20, targets = 40, seed = 1)
#' fit <- find_sets(study$data, study$regulators, study$targets[1:12], seed = 1)
#' decoy_control(fit, seed = 1)
#' @export
decoy_control <- function(fit, seed = NULL, threads = available_threads()) {
  check_fit(fit)
  threads <- check_threads(threads)
  if (fit$rule$type != "validated") {
    cli::cli_abort("The published rule has no screen to repeat. Use {.fn rule_validated}.")
  }
  others <- sort_ids(setdiff(gene_ids(fit$data), fit$regulators))
  if (length(others) == 0) cli::cli_abort("Every gene is a regulator, so there are no decoys.")
  count <- min(length(others), length(fit$regulators))
  regulators <- with_own_seed(resolve_seed(seed), sample(fit$regulators, count))
  decoys <- match_decoys(fit$data, regulators, others)

  sides <- lapply(list(regulators, decoys), function(genes) {
    sorted <- sort_ids(genes)
    column <- match(genes, sorted)[match(fit$regulators, regulators)]
    allowed <- if (!is.null(fit$allowed)) lapply(fit$allowed, function(old) sort(column[old]))
    candidates <- list(regulators = sorted, allowed = allowed)
    problem <- sets_problem(fit$data, candidates, fit$rule, fit$seed)
    # No search follows, so no target needs a shortlist.
    problem$search_level <- -1
    table <- screen_targets(fit$data, problem, fit$targets$target, threads)
    passed <- is.na(table$status)
    tibble::tibble(
      genes = count, targets = sum(!is.na(table$p_value)), predictable = sum(passed),
      specific = sum(passed & table$evidence == "specific"),
      rmse_all = mean(table$rmse_all, na.rm = TRUE)
    )
  })
  structure(
    tibble::tibble(candidates = c("regulators", "decoys"), bind_tables(sides)),
    matches = tibble::tibble(regulator = regulators, decoy = decoys)
  )
}

# Each regulator in turn takes the nearest gene that is still free. Ranks put the mean and the
# spread on one scale, whatever the units.
match_decoys <- function(tc, regulators, others) {
  pairs <- tc$pairs[!tc$pairs$held_out, ]
  values <- expression_of(tc, c(regulators, others))[, unique(pairs$from), drop = FALSE]
  centre <- rowMeans(values)
  place <- complex(real = rank(centre), imaginary = rank(rowSums((values - centre)^2)))
  free <- place[-seq_along(regulators)]
  chosen <- integer(length(regulators))
  for (i in seq_along(regulators)) {
    gap <- free - place[i]
    chosen[i] <- which.min(Re(gap)^2 + Im(gap)^2)
    free[chosen[i]] <- NA
  }
  others[chosen]
}
