# How well optimize_expression() and perturb() do where the truth is known.
# Usage, from the repository's root, with REGSETS_DATA set: Rscript bench/interventions.R

library(regsets)
for (topic in c("shared-data", "studies", "interventions")) {
  source(sprintf("tests/testthat/helper-%s.R", topic))
}

noise <- 0.4
set.seed(1)
trials <- do.call(rbind, lapply(101:110, function(seed) {
  study <- simulate_time_course(noise = noise, seed = seed)
  try_goals(study, find_sets(study$data, study$regulators, study$targets, seed = seed), 4)
}))
trials$lands <- abs(trials$outcome - trials$goal) <= 2 * noise
observed <- trials$outcome + rnorm(nrow(trials), sd = noise)
trials$covered <- observed >= trials$lower & observed <= trials$upper
groups <- c(
  list(all = trials, "set has both causes" = trials[trials$has_causes, ]),
  split(trials, trials$kind)
)
cat("Goals that the true model lands within two noise standard deviations of\n")
print(do.call(rbind, lapply(groups, function(rows) {
  data.frame(goals = nrow(rows), t(colMeans(rows[c("lands", "reached", "covered", "smooth")])))
})), digits = 3)

cat("\nKnock-outs in DREAM4 that go the predicted way\n")
rules <- list(validated = rule_validated(), published = rule_published())
runs <- expand.grid(network = 1:2, rule = names(rules), stringsAsFactors = FALSE)
print(cbind(runs, do.call(rbind, Map(function(network, rule) {
  edges <- try_knockouts(read_dream4(network), rules[[rule]])
  is_right <- sign(edges$change) == sign(edges$effect)
  is_specific <- edges$evidence == "specific"
  data.frame(
    edges = nrow(edges), right = sum(is_right),
    specific = sum(is_specific), specific_right = sum(is_right & is_specific)
  )
}, runs$network, runs$rule))))
