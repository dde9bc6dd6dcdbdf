test_that("proposed levels bring the true model to the goal", {
  withr::local_seed(1)
  study <- simulate_time_course(seed = 11)
  trials <- try_goals(study, find_sets(study$data, study$regulators, study$targets, seed = 1), 4)
  expect_gte(nrow(trials), 50)
  expect_gte(mean(abs(trials$outcome - trials$goal) <= 2 * 0.4), 0.9)
})

test_that("with a linear model the levels are the nearest ones, as algebra gives them", {
  fit <- fit_toy(rule_published(learner_ridge()), targets = "gene01")
  x <- toy_study()$expression
  pairs <- lag_pairs(fit$data)
  state <- rowMeans(x)
  goal <- predict(fit, state, by = "set")$prediction[1] + 0.7
  plan <- optimize_expression(fit, "gene01", goal, state, "any")
  plan <- plan[plan$set == 1, ]
  expect_identical(plan$level[-(1:8)], plan$start[-(1:8)])
  plan <- utils::head(plan, 8)
  slope <- vapply(plan$regulator, function(gene) {
    perturb(fit, state[gene] + 1, "gene01", "any", state)$change[1]
  }, 0)
  variance <- apply(x[plan$regulator, pairs$from[!pairs$held_out]], 1, stats::var)
  nearest <- unname(0.7 * slope * variance / sum(slope^2 * variance))
  expect_equal(plan$level - plan$start, nearest, tolerance = 0.05)
  expect_equal(plan$prediction[1], goal, tolerance = 1e-4)
  expect_equal(plan$set_prediction, plan$prediction)
  expect_equal(plan$upper[1] - plan$prediction[1], stats::qnorm(0.975) * fit$sets$rmse[1])
})

test_that("levels stay in range, and a goal beyond reach is said to be", {
  fit <- toy_fit()
  pairs <- lag_pairs(fit$data)
  seen <- toy_study()$expression[, pairs$from[!pairs$held_out]]
  expect_message(far <- optimize_expression(fit, "gene01", 100, "c1"), "No set brings")
  highest <- optimize_expression(fit, "gene01", "max", "c1")
  lowest <- optimize_expression(fit, "gene01", "min", "c1")
  expect_false(any(far$reached))
  expect_equal(far$prediction, highest$prediction, tolerance = 1e-3)
  expect_true(all(lowest$upper < lowest$baseline & highest$lower > highest$baseline))
  for (plan in list(far, lowest)) {
    ends <- apply(seen[plan$regulator, , drop = FALSE], 1, range)
    expect_true(all(plan$level >= ends[1, ] & plan$level <= ends[2, ]))
  }
  first <- highest[highest$set == 1, ]
  stay <- optimize_expression(fit, "gene01", first$baseline[1], "c1")
  expect_equal(stay$level[stay$set == 1], first$start)
})

test_that("sets are ranked by the side effects that perturb() predicts", {
  fit <- looped_fit()
  pairs <- lag_pairs(fit$data)
  seen <- toy_study()$expression[, pairs$from[!pairs$held_out]]
  spread <- sqrt(rowMeans((seen - rowMeans(seen))^2))
  target <- fit$sets$target[which.max(fit$sets$set)]
  goal <- mean(seen[target, ])
  plans <- optimize_expression(fit, target, goal, evidence = "any")
  expect_gt(length(unique(plans$set[plans$reached])), 1)
  expect_false(is.unsorted(plans$side_effects[plans$reached]))
  expect_false(is.unsorted(!plans$reached))

  fit$targets$evidence <- ifelse(startsWith(fit$targets$target, "gene"), "specific", "profile")
  plan <- optimize_expression(fit, "gene02", 0.5, "c1_r1_t3")
  plan <- plan[plan$rank == 1, ]
  result <- suppressMessages(perturb(fit, plan, from = "c1_r1_t3"))
  is_own <- result$target == "gene02"
  expect_equal(plan$set_prediction[1], result$prediction[is_own & result$set == plan$set[1]])
  others <- result[!is_own, ]
  effects <- tapply(abs(others$change) / spread[others$target], others$target, max)
  expect_equal(c(plan$side_effects[1], plan$n_affected[1]), c(sum(effects), sum(effects > 0.5)))
})

test_that("a forest gives way to the smooth model only where that predicts better", {
  withr::local_seed(1)
  x <- toy_study()$expression
  x["gene02", ] <- 3 * (x["TF10", ] > 0) + stats::rnorm(ncol(x), sd = 0.05)
  x["gene01", ] <- x["TF10", ] - x["TF11", ] + stats::rnorm(ncol(x), sd = 0.05)
  tc <- steady_state(x, toy_study()$samples, normalize = "none")
  fit <- fit_toy(data = tc, targets = c("gene01", "gene02"))
  expect_identical(optimize_expression(fit, "gene01", "max", evidence = "any")$model[1], "smooth")
  plan <- optimize_expression(fit, "gene02", "max", evidence = "any")
  expect_identical(plan$model[1], "forest")
  expect_equal(plan$prediction, plan$set_prediction)
})

test_that("the result is repeatable and leaves R's generator alone", {
  withr::local_seed(5)
  before <- .Random.seed
  first <- optimize_expression(toy_fit(), "gene02", 1)
  expect_identical(.Random.seed, before)
  stats::runif(1)
  expect_identical(optimize_expression(toy_fit(), "gene02", 1), first)
})

test_that("targets that cannot be advised on are refused, with the reason", {
  expect_error(optimize_expression(looped_fit(), "gene01", 1), "untested")
  expect_error(optimize_expression(empty_fit(), "gene01", 1), "constant")
  expect_error(optimize_expression(toy_fit(), "TF01", 1), "not a target")
  expect_error(optimize_expression(toy_fit(), "gene01", "high"), "level")
  expect_error(optimize_expression(toy_fit(), "gene01", 1, from = 3), "from")
})
