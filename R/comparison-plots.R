#' Plot a comparison
#'
#' Figures and tables are numbered as in Shen et al. (2024).
#'
#' @param object,x The result of [compare_predictors()].
#' @param type One of:
#'   * `"errors"` (Figure 4): each model's mean held-out RMSE and its standard error over targets,
#'     grouped and marked as in [summary.regsets_comparison()];
#'   * `"sizes"` (Figure 1 and Table 2): the size of each target's minimal set, beside its number of
#'     gold regulators;
#'   * `"sets"` (Figure 2): each target's number of disjoint sets;
#'   * `"tests"` (Tables 3 to 8): the differences of [pairwise_tests()].
#' @param unit `"series"` or `"target"`: what the tests resample. See [pairwise_tests()].
#' @param ... Not used, except that `plot()` passes it to `autoplot()`.
#' @return A ggplot.
#' @examples
#' study <- simulate_time_course(seed = 1)
#' comparison <- compare_predictors(study$data, study$regulators, study$gold, study$targets)
#' plot(comparison)
#' plot(comparison, "sizes")
#' @importFrom ggplot2 autoplot
#' @importFrom rlang .data
#' @export
autoplot.regsets_comparison <- function(object, type = "errors", unit = "series", ...) {
  rlang::check_dots_empty()
  check_fit(object$fit)
  check_choice(type, c("errors", "sizes", "sets", "tests"))
  check_choice(unit, test_units)
  switch(type,
    errors = plot_model_errors(object, unit),
    sizes = plot_regulator_counts(tidy(object, "targets")),
    sets = plot_set_counts(tidy(object, "targets")),
    tests = plot_model_tests(object, unit)
  )
}

#' @rdname autoplot.regsets_comparison
#' @export
plot.regsets_comparison <- function(x, ...) {
  autoplot(x, ...)
}

#' @rdname compare_batches
#' @export
autoplot.regsets_batches <- function(object, ...) {
  rlang::check_dots_empty()
  means <- bind_tables(lapply(c(object$errors, list(join_errors(object$errors))), function(errors) {
    rmse <- target_rmse(errors)
    mean_errors(rmse[!is.na(rmse[, 1]), , drop = FALSE])
  }))
  labels <- sprintf("%s (%d)", c(object$batches, "All batches"), object$training_pairs)
  means$batch <- top_down(rep(make.unique(labels), each = 2))
  means$model <- factor(means$model, c("pooled", "by_batch"), c("all batches", "this batch alone"))
  ggplot2::ggplot(means, ggplot2::aes(.data$rmse, .data$batch, colour = .data$model)) +
    mean_with_error(position = ggplot2::position_dodge(0.5)) +
    ggplot2::scale_colour_manual(values = unname(comparison_colours[c("data", "gold")])) +
    ggplot2::labs(x = error_axis, y = "Batch (training pairs)", colour = "Trained on") +
    comparison_theme()
}

#' @rdname compare_batches
#' @export
plot.regsets_batches <- plot.regsets_comparison

comparison_colours <- c(data = "#0072B2", gold = "#E69F00", control = "grey50")

error_axis <- "Mean held-out RMSE, with its standard error over targets"

comparison_theme <- function() {
  ggplot2::theme_bw() +
    ggplot2::theme(legend.position = "bottom", panel.grid.minor = ggplot2::element_blank())
}

top_down <- function(labels, order = unique(labels)) {
  factor(labels, rev(order))
}

mean_with_error <- function(...) {
  reach <- function(error) replace(error, is.na(error), 0)
  ggplot2::geom_pointrange(ggplot2::aes(
    xmin = .data$rmse - reach(.data$std.error), xmax = .data$rmse + reach(.data$std.error)
  ), ...)
}

plot_model_errors <- function(comparison, unit) {
  means <- rank_models(comparison, unit)
  caption <- paste(c(best_legend(unit), ranking_note(comparison, means, unit)), collapse = "\n")
  titles <- group_title(means$targets, means$n_targets)
  means$group <- factor(titles, unique(titles))
  means$source <- "data"
  means$source[means$model %in% c("forest_gold", "ridge_gold")] <- "gold"
  means$source[means$model %in% c("no_change", "own_history", "forest_random")] <- "control"
  means$model <- top_down(means$model, compared_models)
  ggplot2::ggplot(means, ggplot2::aes(.data$rmse, .data$model, colour = .data$source)) +
    mean_with_error() +
    ggplot2::geom_text(
      ggplot2::aes(label = ifelse(.data$best, "*", "")),
      colour = "black", size = 5, nudge_y = 0.25
    ) +
    ggplot2::facet_wrap("group", nrow = 1, labeller = ggplot2::label_wrap_gen(25)) +
    ggplot2::scale_colour_manual(
      values = comparison_colours, breaks = names(comparison_colours),
      labels = c("regulators from the data", "gold regulators", "control")
    ) +
    ggplot2::labs(x = error_axis, y = NULL, colour = NULL, caption = caption) +
    comparison_theme()
}

# Counts span orders of magnitude, so their bins widen. Each runs up to the next of `starts`.
widening_bins <- function(counts, starts) {
  used <- seq_len(findInterval(max(counts), starts))
  ends <- starts[used + 1] - 1
  labels <- ifelse(ends == starts[used], ends, sprintf("%.0f-%.0f", starts[used], ends))
  factor(findInterval(counts, starts), used, labels)
}

plot_regulator_counts <- function(table) {
  minimal <- replace(table$minimal_size, table$n_sets == 0, 0)
  counts <- as.data.frame(table(
    size = widening_bins(c(minimal, table$gold_size), c(0, 2^(0:31))),
    source = rep(c("data", "gold"), each = nrow(table))
  ))
  ggplot2::ggplot(counts, ggplot2::aes(.data$size, .data$Freq, fill = .data$source)) +
    ggplot2::geom_col(position = "dodge") +
    ggplot2::scale_fill_manual(
      values = comparison_colours[c("data", "gold")], labels = c("minimal set", "gold standard")
    ) +
    ggplot2::labs(x = "Regulators of a target", y = "Targets", fill = NULL) +
    comparison_theme()
}

plot_set_counts <- function(table) {
  table$evidence[table$n_sets == 0] <- "no set"
  colours <- c(specific = "#0072B2", profile = "#56B4E9", untested = "grey35", "no set" = "grey70")
  table$sets <- widening_bins(table$n_sets, c(0:4, outer(c(5, 10, 20), 10^(0:9))))
  ggplot2::ggplot(table, ggplot2::aes(.data$sets, fill = .data$evidence)) +
    ggplot2::geom_bar() +
    ggplot2::scale_x_discrete(drop = FALSE) +
    ggplot2::scale_fill_manual(values = colours[names(colours) %in% table$evidence]) +
    ggplot2::labs(x = "Disjoint sets of a target", y = "Targets", fill = "Evidence") +
    comparison_theme()
}

plot_model_tests <- function(comparison, unit) {
  tests <- pairwise_tests(comparison, unit, seed = comparison$fit$seed)
  colours <- c("#9ECAE9", "#F5C97B", "grey93")
  names(colours) <- c("row is better", "column is better", "not told apart")
  tests$verdict <- names(colours)[ifelse(tests$estimate < 0, 1, 2)]
  tests$verdict[is.na(tests$p.adjusted) | tests$p.adjusted > 0.05] <- names(colours)[3]
  tests$model <- top_down(tests$model, compared_models)
  tests$versus <- factor(tests$versus, compared_models)
  ggplot2::ggplot(tests, ggplot2::aes(.data$versus, .data$model, fill = .data$verdict)) +
    ggplot2::geom_tile(colour = "white") +
    ggplot2::geom_text(ggplot2::aes(label = sprintf("%+.2g", .data$estimate)), size = 3) +
    ggplot2::scale_fill_manual(values = colours, limits = names(colours)) +
    ggplot2::labs(
      x = NULL, y = NULL, fill = NULL, subtitle = "Mean held-out RMSE: row minus column",
      caption = sprintf("Tests by %s, at 0.05 after Holm's adjustment", unit)
    ) +
    comparison_theme() +
    ggplot2::theme(
      axis.text.x = ggplot2::element_text(angle = 30, hjust = 1),
      panel.grid.major = ggplot2::element_blank()
    )
}
