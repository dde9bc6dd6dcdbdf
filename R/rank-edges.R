#' Rank regulator-target edges
#'
#' The classic ranked edge list, from one model for each target on the training pairs. Build `tc`
#' with `hold_out = "none"` to use every pair.
#'
#' The model predicts the target's next level less half its current one. An edge's weight is the
#' product of three things: the regulator's share of that model's importance; the size of its
#' correlation with the next level, given the current level and the batch; and how often it is the
#' best predictor among a fixed panel of up to 400 genes, since real networks have hubs. Weights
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
                       seed = NULL, threads = available_threads(), top = 5e6,
                       BPPARAM = NULL) { # nolint: object_name_linter.
  check_data(tc)
  check_learner(learner)
  threads <- check_threads(threads)
  workers <- new_workers(threads, BPPARAM)
  top <- check_count(top)
  candidates <- resolve_candidates(regulators, tc)
  targets <- resolve_targets(targets, tc)
  problem <- new_problem(tc, candidates, learner, resolve_seed(seed))
  problem$design <- list(beyond_batch = new_nuisance(batch_levels(tc)))
  problem$top <- top
  panel_size <- min(400, 20 * length(problem$regulators))
  panel <- target_data(tc, problem, spread_over(sort_ids(gene_ids(tc)), panel_size))
  panel["allowed"] <- list(NULL)
  problem$hubs <- cpp_hub_scores(problem, panel, threads, identity)
  targets <- rankable_targets(tc, problem, targets)

  best <- best_keeper(top)
  count <- 0
  receive <- function(chunk) {
    count <<- count + chunk$count
    best$add(chunk$edges)
  }
  map_targets(
    tc, problem, tibble::tibble(target = targets, number = seq_along(targets)), rank_chunk,
    "Ranking edges", workers,
    receive = receive, most = max(16, 1e6 %/% length(problem$regulators))
  )
  if (count > top) {
    cli::cli_inform(c(
      i = "Kept the heaviest {format(top, big.mark = ',')} of
           {format(count, big.mark = ',', scientific = FALSE)} edges; {.arg top} sets that."
    ))
  }
  if (count == 0) best$add(chunk_edges())
  edges <- best$take()
  tibble::new_tibble(
    list(
      regulator = problem$regulators[edges$to], target = targets[edges$from],
      weight = edges$score, sign = edges$sign
    ),
    nrow = nrow(edges), class = "regsets_edges",
    candidates = if (count > top) list(regulators = problem$regulators, targets = targets)
  )
}

rankable_targets <- function(tc, problem, targets) {
  status <- unlist(map_chunks(targets, problem, "Checking targets", 1L, function(chunk, ...) {
    obstacles(target_data(tc, problem, chunk), problem)
  }))
  # With a table of allowed edges, most genes are meant to have none.
  left_out <- !is.na(status) & (is.null(problem$allowed) | targets %in% names(problem$allowed))
  for (reason in unique(status[left_out])) {
    leave_out("target", targets[left_out & status %in% reason], reason)
  }
  targets[is.na(status)]
}

rank_chunk <- function(tc, problem, chunk, threads, progress) {
  found <- cpp_rank_edges(problem, target_data(tc, problem, chunk$target), threads, progress)
  edges <- chunk_edges(chunk$number[found$target], found$regulator, found$weight, found$sign)
  list(edges = edges, count = found$count)
}

# In the columns of best_keeper(), so that ties go by target first.
chunk_edges <- function(target = integer(), regulator = integer(), weight = numeric(),
                        sign = integer()) {
  list2DF(list(from = target, to = regulator, score = weight, sign = sign))
}
