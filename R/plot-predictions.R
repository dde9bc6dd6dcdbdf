# Pictures of what the models predict.

target_titles <- function(fit, targets, gap = " ") {
  sprintf("%s%s(%s)", targets, gap, evidence_of(fit, targets))
}

in_given_order <- function(x) {
  factor(x, unique(x))
}

plot_predictions <- function(fit, targets, note, most_series = 6) {
  tc <- fit$data
  pairs <- tc$pairs
  if (tc$lagged) {
    series <- unique(pairs$series)
    # Series with held-out pairs come first, since only those test the model.
    tested <- unique(pairs$series[pairs$held_out])
    shown <- utils::head(c(spread_over(tested, most_series), setdiff(series, tested)), most_series)
    if (length(shown) < length(series)) {
      note <- c(note, sprintf("Showing %d of %d series.", length(shown), length(series)))
    }
    pairs <- pairs[pairs$series %in% shown, ]
  }
  sets <- best_sets(fit, targets, Inf)
  start <- start_levels(own_states(fit, pairs$from, genes_read_by(fit, sets)))
  predictions <- predict_sets(fit, sets, start$values, start$pooled)
  levels <- by_sample(tc, targets)
  level_in <- function(samples) as.vector(sample_rows(levels, samples))

  points <- pairs[rep(seq_len(nrow(pairs)), length(targets)), ]
  points$target <- in_given_order(rep(target_titles(fit, targets, "\n"), each = nrow(pairs)))
  points$before <- level_in(pairs$from)
  points$observed <- level_in(pairs$to)
  points$prediction <- as.vector(ensemble_predictions(predictions, fit$sets$target[sets]))
  points$pair <- ifelse(points$held_out, "held out", "training")
  picture <- if (tc$lagged) draw_over_time(points, tc) else draw_against_observed(points, tc)
  picture +
    ggplot2::scale_colour_manual(
      "Predicted",
      values = c(training = "#0072B2", "held out" = "#D55E00")
    ) +
    ggplot2::scale_shape_manual("Predicted", values = c(training = 1, "held out" = 17)) +
    ggplot2::labs(caption = plot_caption(
      note, "The models have seen the training pairs, so judge them by the held-out ones."
    )) +
    plot_theme() +
    ggplot2::theme(legend.position = "bottom")
}

prediction_points <- function(x) {
  ggplot2::geom_point(
    ggplot2::aes({{ x }}, .data$prediction, colour = .data$pair, shape = .data$pair)
  )
}

sparse_x_axis <- function() {
  ggplot2::scale_x_continuous(
    breaks = function(limits) pretty(limits, 2), guide = ggplot2::guide_axis(check.overlap = TRUE)
  )
}

# Names of series are often long, and have no spaces to wrap at.
fold_names <- function(names) {
  gsub("(.{10})(?=.)", "\\1\n", names, perl = TRUE)
}

draw_over_time <- function(points, tc) {
  ggplot2::ggplot(points) +
    ggplot2::geom_segment(ggplot2::aes(
      .data$time, .data$before,
      xend = .data$time + .data$step, yend = .data$observed, linetype = "Observed"
    ), colour = "grey35") +
    prediction_points(.data$time + .data$step) +
    ggplot2::facet_grid(
      target ~ series,
      scales = "free", labeller = ggplot2::labeller(series = fold_names)
    ) +
    sparse_x_axis() +
    ggplot2::labs(
      x = paste0("Time", sprintf(" (%s)", stats::na.omit(tc$time_unit))), y = level_title(tc),
      linetype = NULL
    )
}

draw_against_observed <- function(points, tc) {
  ggplot2::ggplot(points) +
    ggplot2::geom_abline(colour = "grey35") +
    prediction_points(.data$observed) +
    ggplot2::facet_wrap(~target, scales = "free") +
    ggplot2::labs(x = level_title(tc, "Observed"), y = level_title(tc, "Predicted"))
}

level_title <- function(tc, what = "Expression") {
  paste0(what, ", ", tc$normalization$units)
}

plot_responses <- function(fit, targets, max_sets, note, most_members = 8, panels = 12) {
  sets <- best_sets(fit, targets, max_sets %||% sets_that_fit(fit, targets, most_members, panels))
  members <- leading_members(fit, sets, most_members)
  members$panel <- in_given_order(sprintf(
    "%s\nset %d: %s", target_titles(fit, members$target), members$set, members$regulator
  ))
  members$sign <- sign_labels(members$sign)
  members$evidence <- evidence_of(fit, members$target)
  start <- resolve_start(fit, NULL, genes_read_by(fit, sets))
  seen <- training_levels(fit, members$regulator)
  along <- function(levels, ...) {
    tibble::tibble(
      members[rep(seq_len(nrow(members)), each = nrow(levels)), ],
      level = as.vector(levels), ...
    )
  }
  grid <- apply(seen, 2, function(x) seq(min(x), max(x), length.out = 25))
  curves <- along(grid, prediction = single_responses(fit, sets[members$owner], grid, start))

  ggplot2::ggplot(curves, ggplot2::aes(.data$level)) +
    ggplot2::geom_line(
      ggplot2::aes(y = .data$prediction, colour = .data$sign, alpha = .data$evidence),
      linewidth = 0.8
    ) +
    ggplot2::geom_rug(data = along(seen), alpha = 0.3) +
    ggplot2::facet_wrap(~panel, scales = "free_x") +
    sparse_x_axis() +
    ggplot2::scale_colour_manual("Sign", values = sign_colours) +
    ggplot2::scale_alpha_manual(values = evidence_opacity, guide = "none") +
    ggplot2::labs(
      x = level_title(fit$data, "Regulator"), y = level_title(fit$data, "Predicted target"),
      caption = plot_caption(
        note, left_out_note(fit, sets, most_members), "Ticks mark the training samples."
      )
    ) +
    plot_theme() +
    ggplot2::theme(legend.position = "bottom")
}
