# CPU seconds of the exported functions at a usual size, and with ten times the genes, the
# regulators or the pairs. The classifier and the readers have benchmarks of their own.
# Usage: Rscript bench/scaling.R [usual] [genes] [regulators] [pairs]

source("bench/studies.R")

time_all <- function(genes = 400, regulators = 200, conditions = 4) {
  times <- list()
  timed <- function(name, code) {
    used <- system.time(result <- suppressMessages(code))
    times[[name]] <<- used[["user.self"]] + used[["sys.self"]]
    invisible(result)
  }
  study <- timed("simulate", simulate_time_course(regulators, genes, conditions, seed = 1))
  tc <- timed("time_course", time_course(study$expression, study$samples, normalize = "none"))
  steady <- timed("steady_state", steady_state(study$expression, normalize = "none"))
  timed("summary(tc)", summary(tc))
  timed("lag_pairs", lag_pairs(tc))
  fit <- timed("find_sets", find_sets(tc, study$regulators, study$targets, seed = 1))
  few <- study$targets[1:4]
  timed("find_sets(steady state, 4 targets)", find_sets(steady, study$regulators, few, seed = 1))
  ridge <- rule_validated(learner_ridge())
  timed("find_sets(ridge, 4 targets)", find_sets(tc, study$regulators, few, ridge, 1))
  edges <- timed("rank_edges", rank_edges(tc, study$regulators, study$targets, seed = 1))
  timed("score_edges", score_edges(edges, study$gold))
  timed("tidy", lapply(c("members", "sets", "targets"), tidy, x = fit))
  timed("summary(fit)", summary(fit))
  timed("set_stability(3 targets)", set_stability(fit, few[1:3], resamples = 5, seed = 1))
  timed("decoy_control", decoy_control(fit, seed = 1))
  timed("predict", predict(fit))
  lever <- tidy(fit)$regulator[1]
  timed("perturb", perturb(fit, stats::setNames(-1, lever)))
  timed("optimize_expression", optimize_expression(fit, few[2], "max"))
  timed("suggest_experiments", suggest_experiments(fit, few[2]))
  timed("shared_sets", shared_sets(fit))
  timed("as.igraph", as.igraph(fit))
  timed("plot", ggplot2::ggplot_build(plot(fit)))
  timed("write_network", write_network(fit, tempfile(fileext = ".graphml")))
  timed("write_report", write_report(fit, tempfile(fileext = ".html")))
  some <- study$targets[seq_len(genes / 10)]
  comparison <- timed(
    "compare_predictors", compare_predictors(tc, study$regulators, study$gold, some, seed = 1)
  )
  timed("pairwise_tests", pairwise_tests(comparison, seed = 1))
  data.frame(call = names(times), cpu_seconds = unlist(times))
}

run_parts(
  usual = time_all,
  genes = function() time_all(genes = 4000),
  regulators = function() time_all(regulators = 2000),
  pairs = function() time_all(conditions = 40)
)
