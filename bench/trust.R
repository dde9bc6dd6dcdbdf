# How far the default rule and rank_edges() can be trusted: on made-up studies with known answers,
# on DREAM4, and on the held-out pairs of the real studies.
# Usage: Rscript bench/trust.R [gate] [grade] [power] [planted] [dream4] [forecasts] [decoys]

source("bench/studies.R")

designs <- list("2x3x5" = scenario_design(2, 3, 5), "4x3x9" = scenario_design(4, 3, 9))
has_sets <- function(fit) tidy(fit, "targets")$n_sets > 0
is_specific <- function(fit) tidy(fit, "targets")$evidence %in% "specific"

# The share of 300 null targets that get any set, with 200 regulators of the same kind.
gate <- function(kind) {
  set.seed(11)
  shares <- lapply(designs, function(design) {
    given <- c("condition", if (kind == "batch") "batch")
    x <- null_genes(kind, 200, design)
    nulls <- null_genes(kind, 300, design)
    mixed <- fit_scenario(x, rbind(nulls, planted_genes(x, 300, design)), design, given)
    alone <- fit_scenario(x, nulls, design, given)
    list(alone = mean(has_sets(alone)), mixed = mean(has_sets(mixed)[1:300]))
  })
  data.frame(null = kind, shares, check.names = FALSE)
}

# The share of 400 null targets that are graded specific, with 400 regulators of the same kind. The
# grade does not depend on the number of sets, so the search stops at one.
grade <- function(kind) {
  set.seed(12)
  shares <- lapply(designs, function(design) {
    genes <- null_genes(kind, 800, design)
    lapply(list(given = "condition", inferred = NULL), function(given) {
      rule <- rule_validated(max_sets = 1)
      mean(is_specific(fit_scenario(genes[1:400, ], genes[-(1:400), ], design, given, rule = rule)))
    })
  })
  data.frame(null = kind, shares, check.names = FALSE)
}

regulator_kinds <- list(
  white = function(count, design) null_genes("white", count, design),
  autocorrelated = function(count, design) {
    autocorrelate(null_genes("white", count, design), design, 0.6)
  },
  half_profile = function(count, design) {
    (null_genes("profile", count, design) + null_genes("white", count, design)) / 1.55
  },
  mostly_profile = function(count, design) null_genes("profile", count, design) / 1.2
)

power <- function(kind) {
  set.seed(13)
  design <- designs[["4x3x9"]]
  x <- regulator_kinds[[kind]](1600, design)
  y <- planted_genes(x, 100, design, span = 200)
  shares <- lapply(list(given = "condition", inferred = NULL), function(given) {
    mean(is_specific(fit_scenario(x, y, design, given)))
  })
  data.frame(regulators = kind, shares)
}

# 100 targets of each shape, with 200 regulators and 96 training pairs.
planted <- function(kind) {
  set.seed(14)
  design <- scenario_design(4, 3, 11)
  x <- regulator_kinds[[kind]](200, design)
  judge <- function(x, y, ...) {
    as.list(colMeans(judge_planted(fit_scenario(x, y, design), attr(y, "first"), ...)))
  }
  y <- planted_genes(x, 100, design, span = 100)
  twinned <- rbind(x[1:100, ], x[1:100, ] + null_genes("white", 100, design) / 4)
  data.frame(
    regulators = kind, one = judge(x, y), twins = judge(twinned, y, twin_offset = 100),
    product = judge(x, planted_genes(x, 100, design, `*`, span = 100))
  )
}

dream4 <- function(network) {
  dream <- read_dream4(network)
  members <- tidy(suppressMessages(find_sets(dream$data, dream$regulators, seed = 1)))
  members <- members[members$set == 1 & members$evidence == "specific", ]
  edges <- rank_edges(dream$data, dream$regulators, seed = 1)
  strong <- merge(edges, dream$gold[abs(dream$gold$effect) > 3, ])
  data.frame(
    network = network, specific_targets = length(unique(members$target)),
    true_members = nrow(merge(members, dream$gold)) / nrow(members),
    average_precision = score_edges(edges, dream$gold)$aupr,
    right_sign = mean(strong$sign == -sign(strong$effect))
  )
}

fit_real <- function(name) {
  study <- read_prepared_study(name)
  suppressMessages(find_sets(study$data, study$regulators, study$targets, seed = 1))
}

forecasts <- function(name) {
  fit <- fit_real(name)
  table <- tidy(fit, "targets")
  found <- table[table$n_sets > 0, ]
  means <- colMeans(table[paste0("rmse_", c("all", "no_change", "own_history", "replicate_mean"))])
  data.frame(
    study = name, as.list(stats::setNames(means, sub("rmse_", "", names(means)))),
    with_sets = mean(has_sets(fit)), specific = mean(is_specific(fit)),
    ensemble_to_all = mean(found$rmse_ensemble) / mean(found$rmse_all),
    median_size = median(tidy(fit, "sets")$size)
  )
}

run_parts(
  gate = function() rows_for(c("white", "autocorrelated", "batch", "heavy"), gate),
  grade = function() {
    rows_for(c(
      "profile", "technical", "offsets", "hidden_batch", "faint_batch", "sample_batch", "drift",
      "walk", "delayed", "stretched", "skewed", "mixed"
    ), grade)
  },
  power = function() rows_for(names(regulator_kinds), power),
  planted = function() rows_for(names(regulator_kinds), planted),
  dream4 = function() rows_for(1:2, dream4),
  forecasts = function() rows_for(study_names, forecasts),
  decoys = function() decoy_control(fit_real("yeast"), seed = 1)
)
