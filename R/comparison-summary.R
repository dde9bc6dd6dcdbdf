#' Overview of a comparison
#'
#' Gives the models' mean errors, with the best ones marked, and Tables 1 and 2 of Shen et al.
#' (2024) for your data.
#'
#' Means are comparable only over the same targets, so they come in up to three groups: `"all"`
#' targets that could be modelled, those `"with gold"` regulators, and those `"with gold and sets"`.
#' Each group has the models that all of its targets have. A group with the same targets as the next
#' is left out.
#'
#' @param object The result of [compare_predictors()].
#' @param unit `"series"` or `"target"`: what the tests resample. See [pairwise_tests()].
#' @param ... Not used.
#' @return A list of class `regsets_comparison_summary`:
#'   * `models`: for each group of `targets` and each `model`, `n_targets`, the mean `rmse`, its
#'     `std.error` over targets, and `best`. That is true for the lowest mean, and for every model
#'     that cannot be told from it at 0.05, after Holm's adjustment.
#'   * `improvement`: the mean over targets of `1 - forest_all / forest_gold`, the paper's headline.
#'   * `network`: the `regulators`, `targets` and `edges` of each `part` of the gold standard:
#'     `"given"`, `"in the data"` and `"compared"`.
#'   * `sizes`: the `median` and the quartiles `lower` and `upper` of each `quantity` (gold
#'     regulators, minimal set and number of sets), over the `n_targets` that have any.
#'   * `unit`, `notes` and a `heading`.
#' @examples
#' study <- simulate_time_course(seed = 1)
#' summary(compare_predictors(study$data, study$regulators, study$gold, study$targets, seed = 1))
#' @export
summary.regsets_comparison <- function(object, unit = "series", ...) {
  rlang::check_dots_empty()
  check_fit(object$fit)
  check_choice(unit, test_units)
  rmse <- target_rmse(object$errors)
  rmse <- rmse[which(rmse[, "forest_gold"] > 0), , drop = FALSE]
  models <- rank_models(object, unit)
  structure(
    list(
      heading = comparison_heading(object), models = models,
      improvement = mean(1 - rmse[, "forest_all"] / rmse[, "forest_gold"]),
      network = object$network, sizes = size_quartiles(tidy(object, "targets")), unit = unit,
      notes = as.character(c(ranking_note(object, models, unit), object$fit$notes))
    ),
    class = "regsets_comparison_summary"
  )
}

comparison_heading <- function(comparison) {
  heading <- fit_heading(comparison$fit)
  heading[1] <- sub("<regsets fit>", "<regsets comparison>", heading[1], fixed = TRUE)
  table <- tidy(comparison, "targets")
  c(heading, sprintf(
    "Targets with gold regulators: %d. With sets: %d",
    sum(table$gold_size > 0), sum(table$n_sets > 0)
  ))
}

rank_models <- function(comparison, unit) {
  has <- !is.na(target_rmse(comparison$errors))
  groups <- list(
    "all" = has[, "forest_all"], "with gold" = has[, "forest_gold"],
    "with gold and sets" = has[, "forest_gold"] & has[, "ensemble"]
  )
  groups <- Filter(any, groups[!duplicated(groups, fromLast = TRUE)])
  settings <- summary_resampling(comparison$fit$seed)
  bind_tables(lapply(names(groups), function(group) {
    errors <- subset_errors(comparison$errors, groups[[group]])
    rmse <- target_rmse(errors)
    means <- mean_errors(rmse[, !is.na(colSums(rmse)), drop = FALSE])
    lowest <- means$model[which.min(means$rmse)]
    others <- setdiff(means$model, lowest)
    tests <- test_models(errors, others, rep(lowest, length(others)), unit, settings)
    worse <- tests$model[which(stats::p.adjust(tests$p.value, "holm") <= 0.05)]
    tibble::tibble(targets = group, means, best = !means$model %in% worse)
  }))
}

ranking_note <- function(comparison, models, unit) {
  few_series_note(comparison$errors, unit, 0.05, max(table(models$targets)) - 1)
}

mean_errors <- function(values) {
  tibble::tibble(
    model = colnames(values), n_targets = nrow(values), rmse = unname(colMeans(values)),
    std.error = unname(apply(values, 2, stats::sd)) / sqrt(nrow(values))
  )
}

size_quartiles <- function(table) {
  sizes <- list(
    "gold regulators" = table$gold_size, "minimal set" = table$minimal_size, "sets" = table$n_sets
  )
  bind_tables(lapply(names(sizes), function(quantity) {
    size <- sizes[[quantity]][which(sizes[[quantity]] > 0)]
    quartiles <- as.numeric(stats::quantile(size, c(0.5, 0.25, 0.75)))
    list(
      quantity = quantity, n_targets = length(size), median = quartiles[1], lower = quartiles[2],
      upper = quartiles[3]
    )
  }))
}

group_title <- function(group, count) {
  sprintf("%s (%d)", ifelse(group == "all", "All targets", paste("Targets", group)), count)
}

best_legend <- function(unit) {
  paste("* the best, or not told from it by resampling", if (unit == "series") unit else "targets")
}

#' @export
print.regsets_comparison <- function(x, ...) {
  check_fit(x$fit)
  writeLines(comparison_heading(x))
  invisible(x)
}

#' @export
print.regsets_comparison_summary <- function(x, ...) {
  section <- function(title, lines) if (length(lines) > 0) c("", title, paste0("  ", lines))
  errors <- lapply(unique(x$models$targets), function(group) {
    rows <- x$models[x$models$targets == group, ]
    rows <- rows[order(rows$rmse), ]
    section(
      paste0(group_title(group, rows$n_targets[1]), ": mean held-out RMSE"),
      sprintf("%-16s%s%s", rows$model, format(rows$rmse, digits = 3), ifelse(rows$best, " *", ""))
    )
  })
  network <- x$network
  sizes <- x$sizes[x$sizes$n_targets > 0, ]
  writeLines(c(
    x$heading, unlist(errors), "", best_legend(x$unit),
    if (!is.na(x$improvement)) {
      sprintf(
        "For the average target, the error of forest_all is %.1f%% %s that of forest_gold.",
        100 * abs(x$improvement), if (x$improvement < 0) "above" else "below"
      )
    },
    section("Gold standard", sprintf(
      "%-16s%d edges, %d regulators, %d targets",
      network$part, network$edges, network$regulators, network$targets
    )),
    section("For each target: median (quartiles)", sprintf(
      "%-16s%g (%g to %g)", sizes$quantity, sizes$median, sizes$lower, sizes$upper
    )),
    section("Design", strwrap(x$notes, 76, exdent = 2))
  ))
  invisible(x)
}
