test_that("a perturbation is the difference between two predictions", {
  fit <- looped_fit()
  state <- toy_study()$expression[, 3]
  regulator <- tidy(fit)$regulator[1]
  result <- perturb(fit, stats::setNames(-1, regulator), evidence = "any", from = "c1_r1_t3")
  members <- tidy(fit)[tidy(fit)$regulator == regulator, ]
  predicted <- function(x) predict(fit, x, by = "set", targets = members$target)$prediction
  expect_equal(result$baseline, predicted(state))
  expect_equal(result$prediction, predicted(replace(state, regulator, -1)))
  expect_identical(result[result$perturbed, c("target", "set")], members[c("target", "set")])
  expect_true(all(result$change[!result$perturbed] == 0))
  first <- result[result$target == result$target[duplicated(result$target)][1], ]
  expect_equal(c(first$mean_change[1], first$spread[1]), c(mean(first$change), sd(first$change)))
})

test_that("responses have the planted direction, and extrapolation is flagged", {
  gold <- merge(toy_study()$gold[toy_study()$gold$sign != 0, ], tidy(toy_fit())[c(1, 4)])
  expect_gt(nrow(gold), 10)
  for (i in seq_len(nrow(gold))) {
    result <- perturb(toy_fit(), stats::setNames("max", gold$regulator[i]), gold$target[i], "any")
    expect_equal(sign(result$mean_change[1]), gold$sign[i])
    expect_false(any(result$extrapolated))
  }
  expect_message(far <- perturb(toy_fit(), stats::setNames(-50, gold$regulator[1])), "outside")
  expect_identical(far$extrapolated, far$perturbed)
})

test_that("levels and starts come in several forms", {
  fit <- toy_fit()
  genes <- tidy(fit)$regulator[1:2]
  expected <- perturb(fit, stats::setNames(list(0.5, "min"), genes), from = "c2")
  expect_identical(perturb(fit, stats::setNames(c(0.5, "min"), genes), from = "c2"), expected)
  levels <- data.frame(regulator = genes, level = c("0.5", "min"), stringsAsFactors = TRUE)
  samples <- toy_study()$samples$sample[toy_study()$samples$condition == "c2"]
  for (from in list(samples, paste0("c2_r", 1:3), toy_study()$expression[, samples])) {
    expect_equal(perturb(fit, levels, from = from), expected)
  }
  expect_error(perturb(fit, 1), "named by regulator")
  expect_error(perturb(fit, c(tf01 = 1)), "letter case")
  expect_error(perturb(fit, c(TF01 = NA)), "TF01")
  expect_error(perturb(fit, c(TF01 = 1, TF01 = 2)), "more than once")
  expect_error(perturb(fit, levels, from = "{cold}"), "{cold}", fixed = TRUE)
})

test_that("only specific targets are used unless the user says otherwise", {
  levels <- stats::setNames(0, tidy(looped_fit())$regulator[1])
  expect_message(result <- perturb(looped_fit(), levels), "not specific")
  expect_identical(result, perturb(looped_fit(), levels, evidence = "any")[0, ])
  expect_message(perturb(empty_fit(), c(TF01 = 0)), "in no set")
})

test_that("suggested experiments are ranked by what perturb() says of them", {
  fit <- looped_fit()
  target <- fit$sets$target[fit$sets$set == 2][1]
  table <- suggest_experiments(fit, target)
  expect_equal(nrow(table), 2 * sum(tidy(fit)$target == target))
  expect_false(is.unsorted(-table$disagreement))
  for (i in c(1, 2, nrow(table))) {
    result <- perturb(fit, table[i, ], target, "any")
    expect_equal(table$disagreement[i], diff(range(result$change)))
    expect_equal(table$change[i], result$change[result$set == table$set[i]])
  }
  lone <- toy_fit()$targets$target[toy_fit()$targets$n_sets == 1][1]
  expect_message(expect_equal(nrow(suggest_experiments(toy_fit(), lone)), 0), "one set")
})

test_that("knock-outs in DREAM4 go the predicted way", {
  for (network in 1:2) {
    edges <- try_knockouts(read_dream4(network))
    expect_gte(nrow(edges), 20)
    expect_gte(mean(sign(edges$change) == sign(edges$effect)), 0.85)
  }
})
