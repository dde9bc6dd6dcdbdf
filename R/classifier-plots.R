#' Plots of a classifier's tuning and tests
#'
#' @param x,object The result of [tune_rewklr()], [learning_curve()], [component_curve()],
#'   [classifier_recall()], [evaluate_classifier()] or [evaluate_direction()].
#' @param ... Not used.
#' @return A ggplot object. Bars around an accuracy span one standard deviation each way.
#' @examples
#' x <- matrix(rnorm(400), 200)
#' plot(tune_rewklr(x, rowSums(x^2) + rnorm(200) > 2, rounds = 3))
#' @name classifier_plots
#' @importFrom ggplot2 autoplot
NULL

accuracy_lines <- function(table, along, group) {
  table$sd[is.na(table$sd)] <- 0
  ggplot2::ggplot(table, ggplot2::aes(.data[[along]], .data$accuracy, colour = .data[[group]])) +
    list(if (length(unique(table[[along]])) > 1) ggplot2::geom_line()) +
    ggplot2::geom_pointrange(
      ggplot2::aes(ymin = .data$accuracy - .data$sd, ymax = .data$accuracy + .data$sd),
      size = 0.25
    ) +
    ggplot2::theme_bw()
}

#' @rdname classifier_plots
#' @export
autoplot.regsets_tuning <- function(object, ...) {
  object$lambda <- factor(object$lambda)
  accuracy_lines(object, "sigma", "lambda") +
    ggplot2::geom_point(data = object[object$best, ], shape = 1, size = 5, colour = "black") +
    ggplot2::scale_x_log10() +
    ggplot2::labs(y = "Out-of-bag accuracy", caption = "The circle marks the best setting.")
}

#' @rdname classifier_plots
#' @export
autoplot.regsets_curve <- function(object, ...) {
  labels <- c(size = "Training rows", components = "Principal components")
  along <- intersect(names(labels), names(object))
  accuracy_lines(object, along, "set") +
    ggplot2::labs(x = labels[[along]], y = "Accuracy", colour = NULL)
}

#' @rdname classifier_plots
#' @export
autoplot.regsets_recall <- function(object, ...) {
  long <- data.frame(
    benchmark = factor(object$benchmark, unique(object$benchmark)),
    of = factor(rep(1:2, each = nrow(object)), labels = c("benchmark", "by chance")),
    recall = c(object$recall, object$chance)
  )
  ggplot2::ggplot(long, ggplot2::aes(.data$benchmark, .data$recall, fill = .data$of)) +
    ggplot2::geom_col(position = "dodge", na.rm = TRUE) +
    ggplot2::scale_fill_manual(values = c("#0072B2", "grey70")) +
    ggplot2::scale_y_continuous(limits = c(0, 1)) +
    ggplot2::labs(x = NULL, y = "Recall", fill = NULL) +
    ggplot2::theme_bw()
}

#' @rdname classifier_plots
#' @export
autoplot.regsets_evaluation <- function(object, ...) {
  labels <- c(
    auroc = "AUROC", auroc_matched = "AUROC, degree-matched", aupr = "Average precision",
    accuracy = "Share of edges the right way round"
  )
  measures <- intersect(names(labels), names(object))
  long <- data.frame(
    method = factor(object$method, rev(unique(object$method))),
    measure = factor(rep(measures, each = nrow(object)), measures, labels[measures]),
    value = unlist(object[measures], use.names = FALSE)
  )
  chance <- data.frame(measure = unique(long$measure), value = 0.5)
  if ("aupr" %in% measures) chance$value[measures == "aupr"] <- mean(object$prevalence)
  ggplot2::ggplot(long, ggplot2::aes(.data$value, .data$method)) +
    ggplot2::geom_vline(ggplot2::aes(xintercept = .data$value), chance, linetype = "dashed") +
    ggplot2::geom_point(colour = "#0072B2", alpha = 0.6, na.rm = TRUE) +
    ggplot2::facet_wrap("measure", scales = "free_x") +
    ggplot2::labs(x = NULL, y = NULL, caption = "A point for each fold. Dashes mark chance.") +
    ggplot2::theme_bw() +
    ggplot2::theme(panel.spacing = ggplot2::unit(1.2, "lines"))
}

#' @rdname classifier_plots
#' @export
plot.regsets_tuning <- function(x, ...) {
  ggplot2::autoplot(x, ...)
}

#' @rdname classifier_plots
#' @export
plot.regsets_curve <- plot.regsets_tuning

#' @rdname classifier_plots
#' @export
plot.regsets_recall <- plot.regsets_tuning

#' @rdname classifier_plots
#' @export
plot.regsets_evaluation <- plot.regsets_tuning
