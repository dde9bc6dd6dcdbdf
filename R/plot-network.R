# Regulators, models and targets in three layers, from left to right.

plot_network <- function(fit, targets, max_sets, note, most_members = 8) {
  sets <- best_sets(fit, targets, max_sets %||% sets_that_fit(fit, targets, most_members))
  layers <- lay_out_network(fit, sets, most_members)
  rows <- max(nrow(layers$regulators), 1.5 * nrow(layers$models))
  text_size <- min(3.4, 80 / rows)
  at <- function(x, ...) ggplot2::aes(x = !!x, y = .data$y, ...)
  link <- function(x, xend, ...) at(x, xend = !!xend, yend = .data$to, alpha = .data$evidence, ...)
  gene_labels <- function(genes, x, hjust, fill) {
    ggplot2::geom_label(
      at(x, label = .data$label), genes,
      hjust = hjust, size = text_size, fill = fill,
      label.padding = ggplot2::unit(0.06 * text_size, "lines")
    )
  }
  # The margins grow with the longest label.
  margin <- function(labels) 0.15 + 0.012 * text_size * min(40, max(nchar(labels, "width")))
  shared <- layers$models[!is.na(layers$models$shared), ]
  # A label goes on the side that its set's arrow leaves free.
  shared$side <- ifelse(shared$to < shared$y, 1.9, -0.9)

  ggplot2::ggplot() +
    ggplot2::geom_segment(link(0, 1, colour = .data$sign), layers$members) +
    ggplot2::geom_segment(
      link(1, 1.79), layers$models,
      arrow = ggplot2::arrow(20, ggplot2::unit(2, "mm"), type = "closed"), show.legend = FALSE
    ) +
    ggplot2::geom_point(
      at(1, shape = .data$kind, fill = .data$kind), layers$models,
      size = 1.9 * text_size
    ) +
    ggplot2::geom_text(at(1, label = .data$set), layers$models, size = 0.75 * text_size) +
    ggplot2::geom_text(
      at(1.07, label = sprintf("shared #%d", .data$shared), vjust = .data$side), shared,
      size = 0.8 * text_size, hjust = 0
    ) +
    gene_labels(layers$regulators, 0, 1, "#FBE3B3") +
    gene_labels(layers$targets, 1.8, 0, "#CDE8F8") +
    ggplot2::scale_x_continuous(
      NULL, c(0, 1, 1.8),
      labels = c("Regulators", "Sets", "Targets"), position = "top",
      limits = c(-margin(layers$regulators$label), 1.8 + margin(targets))
    ) +
    ggplot2::scale_y_reverse(NULL, breaks = NULL, limits = c(1, 0), expand = c(0.01, 0)) +
    ggplot2::scale_colour_manual("Sign", values = sign_colours) +
    ggplot2::scale_alpha_manual("Evidence", values = evidence_opacity) +
    ggplot2::scale_shape_manual("Set of", values = c("one target" = 21, "several targets" = 23)) +
    ggplot2::scale_fill_manual(
      "Set of",
      values = c("one target" = "white", "several targets" = "#F0E442")
    ) +
    ggplot2::guides(
      colour = ggplot2::guide_legend(order = 1), alpha = ggplot2::guide_legend(order = 2)
    ) +
    ggplot2::coord_cartesian(clip = "off") +
    ggplot2::labs(caption = plot_caption(note, left_out_note(fit, sets, most_members))) +
    plot_theme() +
    ggplot2::theme(panel.grid = ggplot2::element_blank())
}

# The most sets for each target that keep the regulators within `rows`.
sets_that_fit <- function(fit, targets, most_members, rows = 30) {
  fits <- vapply(1:10, function(most) {
    members <- leading_members(fit, best_sets(fit, targets, most), most_members)
    max(length(unique(members$regulator)), 1.5 * max(members$owner)) <= rows
  }, TRUE)
  max(1, which(fits))
}

# Heights run from 0 to 1. Each layer is sorted by the mean height of its neighbours, to and fro,
# which removes most crossings.
lay_out_network <- function(fit, sets, most_members) {
  models <- fit$sets[sets, ]
  members <- leading_members(fit, sets, most_members)
  targets <- unique(models$target)
  regulators <- unique(members$regulator)
  target <- match(models$target, targets)
  regulator <- match(members$regulator, regulators)
  mean_by <- function(y, group) as.vector(rowsum(y, group)) / tabulate(group)
  evenly <- function(...) (order(order(...)) - 0.5) / length(..1)

  model_y <- evenly(seq_along(sets))
  for (pass in 1:4) {
    regulator_y <- evenly(mean_by(model_y[members$owner], regulator))
    pull <- mean_by(regulator_y[regulator], members$owner)
    model_y <- evenly(mean_by(pull, target)[target], target, pull)
  }
  regulator_y <- evenly(mean_by(model_y[members$owner], regulator))
  target_y <- mean_by(model_y, target)

  evidence <- evidence_of(fit, targets)
  shared <- shared_ids(fit)[sets]
  list(
    regulators = tibble::tibble(label = regulators, y = regulator_y),
    members = tibble::tibble(
      y = regulator_y[regulator], to = model_y[members$owner], sign = sign_labels(members$sign),
      evidence = evidence[target[members$owner]]
    ),
    models = tibble::tibble(
      y = model_y, to = target_y[target], set = models$set, evidence = evidence[target],
      shared = shared, kind = ifelse(is.na(shared), "one target", "several targets")
    ),
    targets = tibble::tibble(label = targets, y = target_y)
  )
}
