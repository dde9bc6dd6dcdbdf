design_of <- function(x, design, given = NULL) {
  dimnames(x) <- list(sprintf("G%03d", seq_len(nrow(x))), design$sample)
  sheet <- design[c("sample", "series", "time", given)]
  tc <- suppressMessages(time_course(x, sheet, normalize = "none"))
  c(sets_problem(tc, list(regulators = rownames(x)), rule_validated(), 1L), list(tc = tc))
}

same_grouping <- function(a, b) {
  identical(outer(a, a, "=="), outer(b, b, "=="))
}

test_that("replicates are worked out from the data, also when they are nested", {
  withr::local_seed(1)
  design <- scenario_design(4, 3, 9)
  tissue <- paste(design$condition %% 2, design$time)
  for (x in list(0, 3 * draw_by(200, tissue))) {
    found <- design_of(x + null_genes("profile", 200, design), design)$replicates
    expect_true(same_grouping(found$replicate, (as.integer(found$series) - 1) %/% 3))
  }
  unrelated <- design_of(null_genes("autocorrelated", 200, design), design)
  expect_identical(anyDuplicated(unrelated$replicates$replicate), 0L)
  expect_match(unrelated$notes[1], "no series look like replicates")
})

test_that("the user is told of inferred replicates and of a design that is too small", {
  withr::local_seed(4)
  design <- scenario_design(2, 3, 5)
  problem <- design_of(null_genes("profile", 300, design), design)
  messages <- capture_messages(find_sets(problem$tc, problem$regulators, "G001"))
  messages <- paste(messages, collapse = " ")
  expect_match(gsub("\\s+", " ", messages), '"1 + 2 + 3" and "4 + 5 + 6"', fixed = TRUE)
  expect_match(gsub("\\s+", " ", messages), "only 6 distinct transitions.*More conditions")

  lone <- simulate_time_course(12, 1, conditions = 1, replicates = 1, times = 60, seed = 1)
  expect_message(fit <- find_sets(lone$data, lone$regulators, lone$targets), "More replicates")
  expect_identical(tidy(fit, "targets")$evidence, "profile")

  ample <- simulate_time_course(targets = 1, seed = 1)
  expect_no_message(find_sets(ample$data, ample$regulators, ample$targets))
})

test_that("nuisances leave the residuals and degrees of freedom of lm()", {
  withr::local_seed(2)
  design <- scenario_design(3, 3, 9)
  design$batch <- design$replicate
  design <- design[!(design$series %in% c(2, 7) & design$time == 9), ]
  problem <- design_of(null_genes("white", 30, design), design, c("condition", "batch"))
  pairs <- problem$tc$pairs[!problem$tc$pairs$held_out, ]
  pairs$y <- rnorm(nrow(pairs))
  formulas <- list(
    beyond_batch = y ~ batch,
    beyond_profile = y ~ batch + condition:factor(time),
    beyond_series = y ~ series * time + condition:factor(time)
  )
  for (name in names(formulas)) {
    reference <- lm(formulas[[name]], pairs)
    nuisance <- problem$design[[name]]
    residuals <- drop(cpp_remove_nuisance(nuisance, cbind(pairs$y)))
    expect_equal(residuals, unname(resid(reference)), tolerance = 1e-4)
    expect_equal(nuisance$df, reference$df.residual)
  }
})

test_that("series offsets and shared patterns are removed only where the data has them", {
  withr::local_seed(3)
  design <- scenario_design(4, 3, 9)
  df <- function(kind) {
    design_of(null_genes(kind, 300, design), design, "condition")$design$beyond_profile$df
  }
  expect_equal(df("autocorrelated"), 72 - 24)
  expect_equal(df("hidden_batch"), 72 - 24 - 8)
  expect_lt(df("sample_batch"), 72 - 24)
})
