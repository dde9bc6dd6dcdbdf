# Interventions, checked against a known truth. The tests and bench/interventions.R share these.

# The simulation's next level of `target`, without noise. `state` holds levels named by gene.
true_next_level <- function(study, target, state) {
  truth <- study$truth[study$truth$target == target, ]
  first <- state[[truth$first]]
  second <- state[[truth$second]]
  0.5 * state[[target]] + truth$first_effect * first + truth$second_effect * second +
    truth$product_effect * first * second
}

# Draws goals evenly from all that the true regulators can reach within their training range, and
# tries the levels that each target's minimal set proposes. Gives a row for each goal.
try_goals <- function(study, fit, goals_each) {
  pairs <- lag_pairs(study$data)
  seen <- study$expression[, pairs$from[!pairs$held_out]]
  targets <- tidy(fit, "targets")
  truth <- study$truth[study$truth$kind != "null" & targets$evidence %in% "specific", ]
  do.call(rbind, lapply(rep(seq_len(nrow(truth)), goals_each), function(i) {
    target <- truth$target[i]
    from <- sample(colnames(study$expression), 1)
    outcome <- function(genes, levels) {
      true_next_level(study, target, replace(study$expression[, from], genes, levels))
    }
    causes <- c(truth$first[i], truth$second[i])
    corners <- expand.grid(range(seen[causes[1], ]), range(seen[causes[2], ]))
    reach <- range(apply(corners, 1, outcome, genes = causes))
    goal <- stats::runif(1, reach[1], reach[2])
    plan <- suppressMessages(optimize_expression(fit, target, goal, from))
    plan <- plan[plan$set == 1, ]
    data.frame(
      kind = truth$kind[i], has_causes = all(causes %in% plan$regulator), goal = goal,
      outcome = outcome(plan$regulator, plan$level), reached = plan$reached[1],
      lower = plan$lower[1], upper = plan$upper[1], smooth = plan$model[1] == "smooth"
    )
  }))
}

# DREAM4's strong true edges whose regulator is in one of the target's sets, with the knock-out's
# measured `effect` and the `change` that perturb() predicts.
try_knockouts <- function(study, rule = rule_validated()) {
  fit <- suppressMessages(find_sets(study$data, study$regulators, rule = rule, seed = 1))
  edges <- merge(study$gold[abs(study$gold$effect) > 3, ], tidy(fit))
  edges$change <- mapply(function(regulator, target) {
    knockout <- stats::setNames(0, regulator)
    suppressMessages(perturb(fit, knockout, target, "any"))$mean_change[1]
  }, edges$regulator, edges$target)
  edges
}
