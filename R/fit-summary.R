#' Overview of a fit
#'
#' Says how many targets got sets of each grade, why the rest did not, and how the forecasts compare
#' with controls that use no regulator.
#'
#' @param object The result of [find_sets()].
#' @param ... Not used.
#' @return A list of class `regsets_fit_summary`:
#'   * `grades`: for each `evidence`, the number of `targets`, and their `median_sets` and the
#'     `median_size` of their minimal sets;
#'   * `without_sets`: the number of `targets` for each `status`;
#'   * `forecasts`: for each `model`, the mean held-out `rmse` and the share of targets for which it
#'     `beats_no_change`, over `"all"` modelled `targets` and over those `"with sets"`;
#'   * `notes` on the design, and a `heading`.
#' @examples
#' study <- simulate_time_course(seed = 1)
#' summary(find_sets(study$data, study$regulators, study$targets, seed = 1))
#' @export
summary.regsets_fit <- function(object, ...) {
  rlang::check_dots_empty()
  check_fit(object)
  table <- object$targets
  found <- table[table$n_sets > 0, ]
  size <- object$sets$size[match(found$target, object$sets$target)]
  grades <- intersect(c("specific", "profile", "untested"), found$evidence)
  by_grade <- function(x, f) unname(vapply(split(x, factor(found$evidence, grades)), f, 0))
  reasons <- table(table$status[table$n_sets == 0])
  structure(
    list(
      heading = fit_heading(object),
      grades = tibble::tibble(
        evidence = grades, targets = as.integer(by_grade(size, length)),
        median_sets = by_grade(found$n_sets, stats::median),
        median_size = by_grade(size, stats::median)
      ),
      without_sets = tibble::tibble(
        status = as.character(names(reasons)), targets = as.integer(reasons)
      ),
      forecasts = rbind(
        compare_forecasts(table[!is.na(table$rmse_all), ], "all", "all"),
        compare_forecasts(found, "with sets", c("all", "minimal", "ensemble"))
      ),
      notes = as.character(object$notes)
    ),
    class = "regsets_fit_summary"
  )
}

compare_forecasts <- function(table, targets, models) {
  models <- c(models, "no_change", "own_history", "replicate_mean")
  errors <- table[paste0("rmse_", models)]
  # Without replicates, their mean is no change over again.
  if (identical(errors$rmse_replicate_mean, errors$rmse_no_change)) errors$rmse_replicate_mean <- NA
  result <- tibble::tibble(
    targets = targets, model = models, rmse = unname(colMeans(errors)),
    beats_no_change = unname(colMeans(as.matrix(errors) < table$rmse_no_change))
  )
  result$beats_no_change[models == "no_change"] <- NA
  result[!is.na(result$rmse), ]
}

fit_heading <- function(fit) {
  held_out <- fit$data$pairs$held_out
  c(
    paste0(
      "<regsets fit> ", counted(fit$targets$target, "target"), ", ",
      counted(fit$regulators, "regulator")
    ),
    paste0(format(fit$rule), ", seed ", fit$seed),
    paste0(sum(!held_out), " training pairs, ", sum(held_out), " held out")
  )
}

grade_meanings <- c(
  specific = "predicted beyond the time profile that replicates share",
  profile = "predicted, but any gene with a like profile would do",
  untested = "this rule gives sets even to pure noise"
)

status_meanings <- c(
  "not predictable" = "regulators do not beat their own level and batch",
  "no small set" = "regulators predict them, but no few regulators do",
  "constant" = "their training responses do not vary",
  "no regulators" = "they have no candidate but themselves"
)

#' @export
print.regsets_fit <- function(x, ...) {
  overview <- summary(x)
  grades <- overview$grades
  without <- paste(sum(x$targets$n_sets == 0), "without a set")
  counts <- toString(c(paste(grades$targets, grades$evidence), without))
  writeLines(c(overview$heading, paste0(counted(x$sets$set, "set"), ". Targets: ", counts)))
  invisible(x)
}

#' @export
print.regsets_fit_summary <- function(x, ...) {
  section <- function(title, lines) if (length(lines) > 0) c("", title, paste0("  ", lines))
  grades <- x$grades
  without <- x$without_sets
  forecast_lines <- function(targets) {
    rows <- x$forecasts[x$forecasts$targets == targets, ]
    beats <- sprintf("  beats no change for %.0f%%", 100 * rows$beats_no_change)
    labels <- c(
      all = "all regulators", minimal = "minimal set", ensemble = "ensemble of sets",
      no_change = "no change", own_history = "own history", replicate_mean = "replicate mean"
    )
    beats[is.na(rows$beats_no_change)] <- ""
    sprintf("%-17s%#.3g%s", labels[rows$model], rows$rmse, beats)
  }
  writeLines(c(
    x$heading,
    section("Targets with sets", sprintf(
      "%d %s: %s (median sets %g, size %g)", grades$targets, grades$evidence,
      grade_meanings[grades$evidence], grades$median_sets, grades$median_size
    )),
    section("Targets without", sprintf(
      "%d %s: %s", without$targets, without$status, status_meanings[without$status]
    )),
    section("Mean held-out RMSE, all targets", forecast_lines("all")),
    section("Mean held-out RMSE, targets with sets", forecast_lines("with sets")),
    section("Design", strwrap(x$notes, 76, exdent = 2))
  ))
  invisible(x)
}
