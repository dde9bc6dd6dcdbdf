#' @importFrom ggplot2 autoplot
#' @export
ggplot2::autoplot

#' Pictures of a fit
#'
#' * `"network"`: regulators, their models and the targets, in three layers. Edges are coloured by
#'   sign, `"profile"` evidence is fainter, and a set that serves several targets is a diamond with
#'   its number in [shared_sets()].
#' * `"time"`: each series' observed levels, and the ensemble's predictions from one step before.
#'   Without a lag, predicted against observed.
#' * `"response"`: the prediction as one regulator goes over its range, averaged over the training
#'   samples.
#'
#' To stay legible, a picture leaves out all but the best targets, sets and members, and its caption
#' says so. The best sets are the minimal set and then those with the lowest held-out error.
#'
#' @param object,x The result of [find_sets()].
#' @param targets Gene ids as text, or `NULL` for a few with the strongest evidence.
#' @param type One of `"network"`, `"time"` and `"response"`.
#' @param max_sets One whole number: the most sets to show for each target. `NULL` shows as many as
#'   fit.
#' @param ... For `plot()`, passed on to `autoplot()`. Otherwise not used.
#' @return A ggplot object.
#' @examples
#' study <- simulate_time_course(seed = 1)
#' fit <- find_sets(study$data, study$regulators, study$targets, seed = 1)
#' plot(fit)
#' plot(fit, "gene02", type = "time")
#' plot(fit, "gene02", type = "response")
#' @export
autoplot.regsets_fit <- function(object, targets = NULL, type = c("network", "time", "response"),
                                 max_sets = NULL, ...) {
  rlang::check_dots_empty()
  check_fit(object)
  type <- rlang::arg_match(type)
  if (!is.null(max_sets)) check_count(max_sets)
  note <- NULL
  if (is.null(targets)) {
    ranked <- best_targets(object)
    targets <- utils::head(ranked, c(network = 6, time = 3, response = 2)[[type]])
    if (length(targets) < length(ranked)) {
      note <- sprintf("Showing the best %d of %d targets.", length(targets), length(ranked))
    }
  } else {
    targets <- targets_with_sets(object, targets)
  }
  if (length(targets) == 0) {
    return(plot_nothing())
  }
  switch(type,
    network = plot_network(object, targets, max_sets, note),
    time = plot_predictions(object, targets, note),
    response = plot_responses(object, targets, max_sets, note)
  )
}

#' @rdname autoplot.regsets_fit
#' @export
plot.regsets_fit <- function(x, targets = NULL, ...) {
  autoplot(x, targets, ...)
}

# From the palette of Okabe and Ito, which colour-blind readers can tell apart.
sign_colours <- c(positive = "#0072B2", negative = "#D55E00", "not monotone" = "#777777")

sign_labels <- function(sign) {
  factor(sign, c(1, -1, 0), names(sign_colours))
}

evidence_opacity <- c(specific = 1, untested = 0.7, profile = 0.35)

plot_nothing <- function() {
  ggplot2::ggplot() +
    ggplot2::annotate("text", 0, 0, label = "No set to show: summary() of the fit says why.") +
    ggplot2::theme_void()
}

plot_caption <- function(...) {
  if (length(c(...)) > 0) paste(strwrap(paste(c(...), collapse = " "), 90), collapse = "\n")
}

# What a caption says of the rows `sets` of `fit$sets`, cut to `most_members` each.
left_out_note <- function(fit, sets, most_members) {
  total <- length(sets_of(fit, fit$sets$target[sets]))
  c(
    if (length(sets) < total) sprintf("Showing the best %d of %d sets.", length(sets), total),
    if (any(fit$sets$size[sets] > most_members)) {
      sprintf("Larger sets show their %d most important regulators.", most_members)
    }
  )
}

# The most important members of some rows of `fit$sets`. `owner` is their place in `sets`.
leading_members <- function(fit, sets, most) {
  members <- fit$members[member_rows(fit, sets), ]
  members$owner <- rep(seq_along(sets), fit$sets$size[sets])
  members[sequence(fit$sets$size[sets]) <= most, ]
}

plot_theme <- function() {
  ggplot2::theme_minimal() +
    ggplot2::theme(
      plot.background = ggplot2::element_rect(fill = "white", colour = NA),
      panel.grid.minor = ggplot2::element_blank(), panel.spacing.x = ggplot2::unit(1, "lines"),
      plot.caption = ggplot2::element_text(hjust = 0), plot.caption.position = "plot"
    )
}
