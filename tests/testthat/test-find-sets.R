study <- simulate_time_course(regulators = 30, targets = 8, seed = 1)
rules <- list(rule_validated(), rule_published(), rule_validated(learner_ridge()))

fit_study <- function(tc = study$data, regulators = study$regulators, targets = study$targets,
                      ...) {
  suppressMessages(find_sets(tc, regulators, targets, seed = 1, ...))
}

rebuild <- function(x = study$expression, samples = study$samples, ...) {
  suppressMessages(time_course(x, samples, normalize = "none", ...))
}

test_that("the tables have their documented columns", {
  fit <- fit_study()
  expect_sound_fit(fit)
  expect_named(tidy(fit), c("target", "evidence", "set", "regulator", "importance", "sign"))
  expect_named(tidy(fit, "sets"), c("target", "evidence", "set", "size", "regulators", "rmse"))
  expect_named(tidy(fit, "targets"), c(
    "target", "status", "evidence", "n_sets", "p_value", "q_value", "rmse_all", "rmse_minimal",
    "rmse_ensemble", "rmse_no_change", "rmse_own_history", "rmse_replicate_mean"
  ))
  expect_identical(tidy(fit, "targets")$q_value, p.adjust(tidy(fit, "targets")$p_value, "BH"))
})

test_that("results do not depend on threads, instruction set, or the order of genes and samples", {
  withr::local_seed(1)
  shuffled <- rebuild(
    study$expression[sample(nrow(study$expression)), sample(ncol(study$expression))],
    study$samples[sample(nrow(study$samples)), ]
  )
  for (rule in rules) {
    expected <- fit_tables(fit_study(rule = rule, threads = 1))
    expect_identical(fit_tables(fit_study(rule = rule, threads = 2)), expected)
    baseline <- withr::with_options(list(regsets.avx2 = FALSE), fit_study(rule = rule))
    expect_identical(fit_tables(baseline), expected)
    reordered <- fit_study(shuffled, sample(study$regulators), sample(study$targets), rule = rule)
    expect_identical(fit_tables(reordered), expected)
  }
})

test_that("a target's result does not depend on the other targets", {
  for (rule in rules) {
    sets <- tidy(fit_study(rule = rule), "sets")
    alone <- tidy(fit_study(targets = "gene2", rule = rule), "sets")
    expect_identical(alone, sets[sets$target == "gene2", ])
  }
})

test_that("no choice looks at held-out values", {
  withr::local_seed(2)
  pairs <- lag_pairs(study$data)
  x <- study$expression
  x[, pairs$to[pairs$held_out]] <- rnorm(nrow(x) * sum(pairs$held_out), sd = 5)
  for (sheet in list(study$samples, study$samples[-2])) {
    for (rule in rules) {
      fit <- fit_study(rebuild(samples = sheet), rule = rule)
      changed <- fit_study(rebuild(x, sheet), rule = rule)
      expect_identical(tidy(changed), tidy(fit))
      expect_identical(tidy(changed, "targets")[1:6], tidy(fit, "targets")[1:6])
      expect_true(all(tidy(changed, "sets")$rmse != tidy(fit, "sets")$rmse))
    }
  }
})

test_that("the seed decides, and set.seed() gives one", {
  run <- function() tidy(find_sets(study$data, study$regulators, "gene1"))
  expect_identical(withr::with_seed(1, run()), withr::with_seed(1, run()))
  expect_false(identical(withr::with_seed(1, run()), withr::with_seed(2, run())))
})

test_that("the controls equal their definitions", {
  pairs <- lag_pairs(study$data)
  test <- pairs[pairs$held_out, ]
  level <- study$expression["gene1", ]
  history <- tapply(level[pairs$to[!pairs$held_out]], pairs$series[!pairs$held_out], mean)
  pooled <- ave(level, study$samples$condition, study$samples$time)
  error <- function(forecast) sqrt(mean((forecast - level[test$to])^2))
  row <- tidy(fit_study(targets = "gene1"), "targets")
  expect_equal(row$rmse_no_change, error(level[test$from]))
  expect_equal(row$rmse_own_history, error((level[test$from] + history[test$series]) / 2))
  expect_equal(row$rmse_replicate_mean, error(pooled[test$from]))
})

test_that("the published rule follows a plain transcription of it", {
  pairs <- lag_pairs(study$data)
  x <- t(study$expression[study$regulators, pairs$from])
  train <- !pairs$held_out
  for (target in study$targets[1:4]) {
    y <- study$expression[target, pairs$to]
    model <- function(genes) {
      design <- cbind(1, x[, genes, drop = FALSE])
      penalty <- diag(c(0, rep(40, length(genes))))
      slopes <- solve(crossprod(design[train, ]) + penalty, crossprod(design[train, ], y[train]))
      predicted <- drop(design %*% slopes)
      errors <- (y - predicted)[train]^2
      list(ranked = genes[order(-abs(slopes[-1]))], all = predicted, errors = errors)
    }
    full <- model(study$regulators)
    is_worse <- function(m) {
      mean(m$errors) > mean((y[train] - mean(y[train]))^2) ||
        (mean(m$errors) > mean(full$errors) &&
           t.test(m$errors, full$errors, paired = TRUE)$p.value < 0.001)
    }
    found <- list()
    current <- full
    repeat {
      while (length(current$ranked) >= 4) {
        half <- model(current$ranked[seq_len(length(current$ranked) %/% 2)])
        if (is_worse(half)) break
        current <- half
      }
      found <- c(found, list(current))
      rest <- setdiff(study$regulators, unlist(lapply(found, `[[`, "ranked")))
      if (length(rest) == 0) break
      current <- model(rest)
      if (is_worse(current)) break
    }
    fit <- fit_study(targets = target, rule = rule_published(learner_ridge(40), alpha = 0.001))
    expect_identical(tidy(fit, "sets")$regulators, lapply(found, `[[`, "ranked"))
    ensemble <- rowMeans(vapply(found, `[[`, y, "all"))
    expect_equal(tidy(fit, "targets")$rmse_ensemble, sqrt(mean((ensemble - y)[!train]^2)))
  }
})

test_that("the published rule reproduces the paper", {
  for (name in c("yeast", "bsubtilis")) {
    real <- read_prepared_study(name)
    published <- read.delim(shared_path("studies", "published", paste0(name, ".tsv")))
    run <- function(rule, targets) {
      table <- tidy(find_sets(real$data, real$regulators, targets, rule, seed = 1), "targets")
      table[match(targets, table$target), ]
    }
    ridge <- run(rule_published(learner_ridge()), published$target)
    expect_lt(max(abs(ridge$rmse_all - published$ridge_all)), 1e-4)
    # bench/published-errors.R runs every target.
    some <- published[seq(1, nrow(published), by = 8), ]
    forest <- run(rule_published(), some$target)
    expect_equal(mean(forest$rmse_all), mean(some$forest_all), tolerance = 0.04)
    expect_equal(mean(forest$rmse_ensemble), mean(some$ensemble), tolerance = 0.06)
  }
})

test_that("a custom learner finds the planted sets, and its models are kept", {
  fit <- fit_study(targets = c("gene1", "gene4"), rule = rule_validated(linear_learner()))
  expect_setequal(tidy(fit)$regulator, unlist(study$truth[1, c("first", "second")]))
  expect_setequal(names(fit$models[[1]])[-1], tidy(fit)$regulator)
})

test_that("each target may have its own candidates", {
  truth <- study$truth
  allowed <- data.frame(
    regulator = c(truth$first[1], "TF01", truth$first_twin[2], truth$second_twin[2], "gene3"),
    target = c("gene1", "gene1", "gene2", "gene2", "gene3")
  )
  for (rule in rules) {
    fit <- fit_study(regulators = allowed, targets = study$targets[1:4], rule = rule)
    members <- tidy(fit)
    expect_true(all(paste(members$regulator, members$target) %in% do.call(paste, allowed)))
    expect_identical(tidy(fit, "targets")$status, rep(c("found", "no regulators"), each = 2))
  }
})

test_that("a target that cannot be modelled gets a status, and the run goes on", {
  tc <- rebuild(rbind(study$expression, flat = 3))
  for (rule in rules) {
    table <- tidy(fit_study(tc, "TF01", c("flat", "TF01", "gene2"), rule = rule), "targets")
    expect_identical(table$status, c("no regulators", "constant", "found"))
    nothing <- fit_study(tc, targets = "flat", rule = rule)
    expect_sound_fit(nothing)
    expect_identical(nrow(tidy(nothing)), 0L)
    expect_output(print(summary(nothing)), "1 constant")
  }
})

test_that("steady states, and runs with nothing held out, work", {
  withr::local_seed(3)
  x <- matrix(rnorm(20 * 80), 20, dimnames = list(letters[1:20], paste0("s", 1:80)))
  x["t", ] <- x["a", ] - x["b", ] + rnorm(80, sd = 0.3)
  tc <- suppressMessages(steady_state(x, normalize = "none"))
  fit <- fit_study(tc, letters[1:15], c("s", "t"))
  members <- tidy(fit)[order(tidy(fit)$regulator), ]
  expect_identical(paste(members$regulator, members$target, members$sign), c("a t 1", "b t -1"))
  expect_true(all(is.na(tidy(fit, "targets")$rmse_no_change)))

  whole <- fit_study(rebuild(hold_out = "none"))
  expect_sound_fit(whole)
  expect_true(all(is.na(tidy(whole, "sets")$rmse)))
})

test_that("odd shapes and values end in a sound fit", {
  withr::local_seed(4)
  for (trial in 1:40) {
    design <- scenario_design(sample(3, 1), sample(3, 1), sample(c(5, 7, 8), 1))
    design <- design[design$series == 1 | runif(nrow(design)) < 0.7, ]
    design$batch <- sample(sample(3, 1), nrow(design), replace = TRUE)
    genes <- sample(c(2, 3, 7, 30), 1)
    draw <- sample(list(rnorm, rcauchy, function(n) rpois(n, 0.3), function(n) rep(1:2, n)[1:n]), 1)
    x <- matrix(draw[[1]](genes * nrow(design)) * 10^sample(c(-8, 0, 5), 1), genes)
    dimnames(x) <- list(paste0("g", seq_len(genes)), design$sample)
    columns <- c("sample", "series", "time", sample(c("condition", "batch"), 1))
    tc <- rebuild(x, design[columns], exclude = NULL)
    rule <- sample(list(rule_validated(fdr = 0.99, max_size = sample(3, 1)), rule_published()), 1)
    expect_sound_fit(fit_study(tc, sample(rownames(x), sample(genes, 1)), NULL, rule = rule[[1]]))
  }
})

test_that("bad arguments stop the run before any fitting", {
  expect_error(find_sets(study$expression, "TF01"), "`tc` must be the result of")
  expect_error(find_sets(study$data, c("tf01", "tf02")), "letter case")
  expect_error(find_sets(study$data, "TF01", "nobody"), "None of the `targets`")
  expect_error(find_sets(study$data, data.frame(a = 1, b = 2)), "no column")
  expect_error(find_sets(study$data, "TF01", rule = learner_ridge()), "`rule` must be")
  expect_error(find_sets(study$data, "TF01", threads = 0), "`threads`")
  expect_error(tidy(fit_study(), "edges"), "must be one of")
})

test_that("an interrupt stops a run, and R goes on", {
  skip_if_not_installed("callr")
  session <- callr::r_session$new()
  withr::defer(session$close())
  for (threads in 1:2) {
    started <- withr::local_tempfile()
    session$call(function(threads, started) {
      study <- regsets::simulate_time_course(600, 2, seed = 1)
      endless <- regsets::rule_published(regsets::learner_forest(2000))
      file.create(started)
      tryCatch(
        regsets::find_sets(study$data, study$regulators, rule = endless, threads = threads),
        interrupt = function(condition) "interrupted"
      )
    }, list(threads, started))
    for (wait in 1:600) if (!file.exists(started)) Sys.sleep(0.1)
    Sys.sleep(0.5)
    session$interrupt()
    expect_identical(session$poll_process(30000), "ready")
    expect_identical(session$read()$result, "interrupted")
  }
  expect_gt(session$run(function() {
    study <- regsets::simulate_time_course(seed = 1)
    nrow(regsets::tidy(regsets::find_sets(study$data, study$regulators, "gene01")))
  }), 0)
})
