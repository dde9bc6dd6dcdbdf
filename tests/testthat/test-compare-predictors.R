study <- simulate_time_course(regulators = 20, targets = 8, seed = 1)
small_forest <- learner_forest(trees = 20)
rules <- list(rule_validated(small_forest), rule_published(small_forest))

test_that("the fit and its errors are those of find_sets()", {
  for (rule in rules) {
    comparison <- compare_quietly(study, rule = rule, threads = 2)
    fit <- find_sets(study$data, study$regulators, study$targets, rule, seed = 1, threads = 1)
    expect_identical(comparison$fit, fit)
    models <- c("forest_all", "forest_minimal", "ensemble", "no_change", "own_history")
    expected <- tidy(fit, "targets")[paste0("rmse_", sub("forest_", "", models))]
    expect_equal(rmse_table(comparison)[, models], as.matrix(expected), ignore_attr = TRUE)
  }
})

test_that("each model uses the regulators that it should", {
  rmse <- rmse_table(compare_quietly(study, rule = rule_published(learner_ridge())))
  for (target in unique(study$gold$target)) {
    ridge <- function(ids) reference_ridge(study$expression, lag_pairs(study$data), target, ids)
    error <- function(ids) root_mean_square(ridge(ids)$residuals)
    gold <- study$gold$regulator[study$gold$target == target]
    top <- names(sort(-abs(ridge(study$regulators)$slopes)))[seq_along(gold)]
    expect_equal(
      unname(rmse[target, c("ridge_all", "ridge_gold", "forest_gold", "forest_top")]),
      c(error(study$regulators), error(gold), error(gold), error(top))
    )
  }
})

test_that("errors are kept for each held-out series", {
  errors <- tidy(compare_quietly(study, rule = rule_published(learner_ridge())), "series")
  errors <- errors[errors$target == "gene3" & errors$model == "ridge_all", ]
  pairs <- lag_pairs(study$data)
  residuals <- reference_ridge(study$expression, pairs, "gene3", study$regulators)$residuals
  by_series <- split(residuals, pairs$series[pairs$held_out])[errors$series]
  expect_equal(errors$pairs, unname(lengths(by_series)))
  expect_equal(errors$rmse, unname(vapply(by_series, root_mean_square, 0)))
})

test_that("the default rule gives every model the target's one forecast", {
  comparison <- compare_quietly(study, rule = rule_validated(learner_ridge()))
  rmse <- rmse_table(comparison)
  expect_equal(rmse[, "ridge_all"], rmse[, "forest_all"])

  # A gold standard that is the minimal set must give the minimal set's forest.
  minimal <- subset(tidy(compare_quietly(study, rule = rules[[1]])$fit), set == 1)
  rule <- rule_validated(small_forest, fdr = 1e-300)
  refitted <- rmse_table(compare_quietly(study, gold = minimal, rule = rule))
  searched <- rmse_table(compare_quietly(study, gold = minimal, rule = rules[[1]]))
  expect_true(all(is.na(refitted[, "ensemble"])))
  expect_equal(refitted[, "forest_gold"], searched[, "forest_minimal"])
})

test_that("the search does not fit the screen's models on all candidates again", {
  wide <- simulate_time_course(regulators = 48, targets = 4, seed = 1)
  whole <- c(sum(!lag_pairs(wide$data)$held_out), 48L)
  count <- 0
  spy <- linear_learner(function(x) count <<- count + identical(dim(x), whole))
  comparison <- compare_quietly(wide, rule = rule_validated(spy))
  expect_gt(nrow(tidy(comparison$fit, "sets")), 2)
  expect_equal(count, 4)
})

test_that("nothing is fitted twice, and the random control is as large as the minimal set", {
  fitted <- character()
  spy <- linear_learner(function(x) fitted <<- c(fitted, paste(colnames(x), collapse = " ")))
  compare_one <- function(gold) {
    fitted <<- character()
    gold <- data.frame(regulator = gold, target = "gene1")
    compare_quietly(study, gold = gold, targets = "gene1", rule = rule_published(spy))
  }
  minimal <- subset(tidy(compare_one(study$regulators)$fit), set == 1)$regulator
  expect_equal(anyDuplicated(fitted), 0)
  compare_one(minimal)
  expect_equal(anyDuplicated(fitted), 0)
  random <- strsplit(fitted[length(fitted)], " ")[[1]]
  expect_length(random, length(minimal))
  expect_false(setequal(random, minimal))
})

test_that("a target's errors do not depend on the others, or on the order of the input", {
  whole <- rmse_table(compare_quietly(study, rule = rules[[2]]))
  study$regulators <- rev(study$regulators)
  gold <- study$gold[c(rev(seq_len(nrow(study$gold))), 1:3), ]
  part <- compare_quietly(study, gold = gold, targets = c("gene6", "gene2"), rule = rules[[2]])
  expect_identical(rmse_table(part), whole[c("gene2", "gene6"), ])
})

test_that("errors stay with their targets across chunks", {
  large <- simulate_time_course(6, 4200, conditions = 2, replicates = 2, times = 5, seed = 2)
  rule <- rule_published(learner_ridge())
  whole <- rmse_table(compare_quietly(large, rule = rule))
  some <- large$targets[c(1, 4095:4098, 4200)]
  expect_identical(rmse_table(compare_quietly(large, targets = some, rule = rule)), whole[some, ])
})

test_that("targets with no usable gold regulator are reported and kept", {
  gold <- data.frame(
    regulator = c("TF01", "TF02", "gene1", "absent"), target = c("gene1", "TF02", "gene2", "gene2")
  )
  expect_message(
    comparison <- compare_predictors(
      study$data, study$regulators, gold, c("gene1", "gene2", "TF02"), rules[[2]]
    ),
    "2 of 3 targets have no gold regulator"
  )
  rmse <- rmse_table(comparison)
  absent <- names(which(is.na(rmse["gene2", ])))
  expect_setequal(absent, c("forest_gold", "ridge_gold", "forest_top"))
  expect_equal(tidy(comparison, "targets")$gold_size, c(0, 1, 0))
  expect_equal(summary(comparison)$network$edges, c(4, 3, 1))
})

test_that("gold regulators must be among a target's own candidates", {
  study$regulators <- data.frame(regulator = c("TF01", "TF02", "TF03"), target = "gene1")
  study$regulators[4, ] <- c("TF04", "gene2")
  gold <- data.frame(regulator = c("TF01", "TF04", "TF04"), target = c("gene1", "gene1", "gene2"))
  for (rule in rules) {
    comparison <- compare_quietly(study, gold = gold, targets = study$targets[1:3], rule = rule)
    rmse <- rmse_table(comparison)
    expect_equal(tidy(comparison, "targets")$gold_size, c(1, 1, 0))
    expect_equal(rmse["gene2", "forest_gold"], rmse["gene2", "forest_all"])
    expect_true(all(is.na(rmse["gene3", ])))
  }
})

test_that("it takes steady states, constant targets and a gold file", {
  study$expression["gene2", ] <- 1
  study$data <- steady_state(study$expression, study$samples, normalize = "none")
  path <- withr::local_tempfile(fileext = ".csv")
  utils::write.csv(study$gold, path, row.names = FALSE)
  for (rule in rules) {
    comparison <- compare_quietly(study, gold = path, rule = rule)
    rmse <- rmse_table(comparison)
    expect_true(all(is.na(c(rmse["gene2", ], rmse[, "no_change"]))))
    expect_false(anyNA(rmse["gene1", c("forest_all", "forest_gold", "ridge_gold", "own_history")]))
    expect_false("no_change" %in% summary(comparison)$models$model)
  }
})

test_that("bad input is refused", {
  swapped <- data.frame(regulator = study$gold$target, target = study$gold$regulator)
  expect_error(compare_quietly(study, gold = swapped), "No edge of `gold`")
  expect_error(compare_quietly(study, gold = data.frame(a = 1, b = 2)), "no column")
  study$data <- time_course(study$expression, study$samples, normalize = "none", hold_out = "none")
  expect_error(compare_quietly(study), "held-out pairs")
})

test_that("both ridge models reproduce the published errors", {
  for (name in c("yeast", "bsubtilis", "arabidopsis")) {
    real <- read_prepared_study(name)
    published <- read_published_errors(name)
    expect_setequal(real$targets, rownames(published))
    targets <- withr::with_seed(1, sample(real$targets, if (name == "arabidopsis") 60 else 25))
    # One tree makes the search cheap, and the ridge models do not depend on it.
    rule <- rule_published(learner_forest(trees = 1, min_leaf = 20))
    rmse <- rmse_table(compare_quietly(real, targets = targets, rule = rule))
    ours <- rmse[targets, c("ridge_all", "ridge_gold")]
    theirs <- as.matrix(published[targets, colnames(ours)])
    if (name == "arabidopsis") {
      expect_lt(max(abs(colMeans(ours) / colMeans(theirs) - 1)), 0.005)
    } else {
      expect_lt(max(abs(ours - theirs)), 1e-4)
    }
  }
})
