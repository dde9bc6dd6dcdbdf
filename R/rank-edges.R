#' Rank regulator-target edges
#'
#' The classic ranked edge list, from one model for each target on the training pairs. Build `tc`
#' with `hold_out = "none"` to use every pair.
#'
#' The model predicts the target's next level less half its current one. An edge's weight is the
#' product of three things: the regulator's share of that model's importance; the size of its
#' correlation with the next level, given the current level and the batch; and how often it is the
#' best predictor among a fixed panel of up to 1,000 genes, since real networks have hubs. Weights
#' rank edges and are not probabilities. They are not tested against the time profile, as the sets
#' of [find_sets()] are.
#'
#' @inheritParams find_sets
#' @param learner A learner: see [learners].
#' @param top One whole number: how many of the heaviest edges to keep. A message says when there
#'   were more.
#' @return A tibble of class `regsets_edges`, heaviest first: `regulator`, `target`, `weight` and
#'   `sign` (+1, -1, or 0 for an effect that is not monotone).
#' @examples
#' study <- simulate_time_course(seed = 1)
#' edges <- rank_edges(study$data, study$regulators, study$targets, seed = 1)
#' edges
#' score_edges(edges, study$gold)
#' @export
rank_edges <- function(tc, regulators, targets = NULL,
                       learner = learner_forest(300, function(p) min(p / 3, 4 * sqrt(p)), 5),
                       seed = NULL, threads = available_threads(), top = 5e6) {
  check_data(tc)
  check_learner(learner)
  threads <- check_threads(threads)
  top <- check_count(top)
  candidates <- resolve_candidates(regulators, tc)
  targets <- resolve_targets(targets, tc)
  problem <- new_problem(tc, candidates, learner, resolve_seed(seed))
  problem$design <- list(beyond_batch = new_nuisance(batch_levels(tc)))
  problem$top <- top
  problem$panel <- target_data(tc, problem, spread_over(sort_ids(gene_ids(tc)), 1000))
  problem$panel["allowed"] <- list(NULL)

  data <- target_data(tc, problem, targets)
  status <- obstacles(data, problem)
  # With a table of allowed edges, most genes are meant to have none.
  left_out <- !is.na(status) & (is.null(problem$allowed) | targets %in% names(problem$allowed))
  for (reason in unique(status[left_out])) {
    leave_out("target", targets[left_out & status %in% reason], reason)
  }
  data <- subset_targets(data, is.na(status))
  progress <- progress_bar("Ranking edges", length(data$names))
  edges <- cpp_rank_edges(problem, data, worker_threads(problem, threads), progress)
  if (edges$count > top) {
    cli::cli_inform(c(
      i = "Kept the heaviest {format(top, big.mark = ',')} of
           {format(edges$count, big.mark = ',', scientific = FALSE)} edges; {.arg top} sets that."
    ))
  }
  order <- order(-edges$weight, edges$target, edges$regulator, method = "radix")
  tibble::new_tibble(
    list(
      regulator = problem$regulators[edges$regulator[order]],
      target = data$names[edges$target[order]],
      weight = edges$weight[order], sign = edges$sign[order]
    ),
    nrow = length(order), class = "regsets_edges",
    candidates = if (edges$count > top) list(regulators = problem$regulators, targets = data$names)
  )
}
