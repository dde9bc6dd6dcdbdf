#' How long will a search take?
#'
#' Times [find_sets()] on a random sample of the targets, as large as `budget` allows, and scales
#' that up to all of them. The estimate holds for this machine under its present load.
#'
#' @inheritParams find_sets
#' @param budget One positive number: about how many seconds to spend. A slow learner takes longer,
#'   since at least four targets are searched.
#' @return A tibble of one row: the number of `targets`, how many were `sampled`, the `threads`, and
#'   the estimates `seconds`, on the clock, and `cpu_seconds`, summed over cores. Divide
#'   `cpu_seconds` by the cores that you will have to plan a run on a cluster.
#' @examples
#' study <- simulate_time_course(seed = 1)
#' estimate_runtime(study$data, study$regulators, budget = 1, seed = 1, threads = 2)
#' @export
estimate_runtime <- function(tc, regulators, targets = NULL, rule = rule_validated(), seed = NULL,
                             threads = available_threads(), budget = 10) {
  check_data(tc)
  check_rule(rule)
  threads <- check_threads(threads)
  budget <- check_number(budget, min = 0, open = TRUE)
  start <- proc.time()
  candidates <- resolve_candidates(regulators, tc)
  targets <- resolve_targets(targets, tc)
  problem <- sets_problem(tc, candidates, rule, resolve_seed(seed))
  setup <- time_since(start)

  shuffled <- with_own_seed(problem$seed, sample(targets))
  # Only the last and largest sample counts, because set-up weighs least in it.
  size <- max(4, 2 * worker_threads(problem, threads))
  repeat {
    size <- min(size, length(targets))
    start <- proc.time()
    table <- screen_targets(tc, problem, sort_ids(shuffled[seq_len(size)]), threads)
    search_targets(tc, problem, table, threads)
    spent <- time_since(start)
    growth <- 0.8 * budget / spent[["clock"]]
    if (size == length(targets) || growth < 2) break
    size <- floor(size * min(growth, 8))
  }
  total <- setup + spent * length(targets) / size
  tibble::tibble(
    targets = length(targets), sampled = as.integer(size), threads = threads,
    seconds = total[["clock"]], cpu_seconds = total[["cpu"]]
  )
}

time_since <- function(start) {
  spent <- proc.time() - start
  c(clock = spent[["elapsed"]], cpu = spent[["user.self"]] + spent[["sys.self"]])
}
