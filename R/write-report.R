#' Write a report to send to a colleague
#'
#' One HTML file that works offline. It has the audit of the design, the accuracy beside controls
#' that use no regulator, a searchable table of targets with each one's graph, and the settings,
#' seed and versions. The file is replaced only once it is complete.
#'
#' @param x The result of [find_sets()].
#' @param path Text: the file to write, ending in `.html`.
#' @param title Text: the page's heading.
#' @return `path`, invisibly.
#' @examples
#' study <- simulate_time_course(seed = 1)
#' fit <- find_sets(study$data, study$regulators, study$targets, seed = 1)
#' write_report(fit, tempfile(fileext = ".html"))
#' @export
write_report <- function(x, path, title = "Regulator sets") {
  check_fit(x)
  check_string(path)
  check_string(title)
  if (!grepl("[.]html?$", path, ignore.case = TRUE)) {
    cli::cli_abort("{.arg path} must end in {.val .html}, but is {.file {path}}.")
  }
  write_atomically(path, function(file) write_fields(report_page(x, title), file))
}

# Each line of the template that is a {{name}} gives way to that part, so no part is searched again.
report_page <- function(fit, title) {
  asset <- function(name) {
    readLines(system.file("report", name, package = "regsets", mustWork = TRUE), encoding = "UTF-8")
  }
  overview <- summary(fit)
  parts <- list(
    title = html_text(title), style = asset("report.css"), script = asset("report.js"),
    overview = report_overview(overview), accuracy = report_accuracy(overview, fit$data),
    design = report_design(summary(fit$data), overview$notes), settings = report_settings(fit),
    data = report_json(fit)
  )
  page <- as.list(asset("report.html"))
  slots <- match(trimws(page), sprintf("{{%s}}", names(parts)))
  page[!is.na(slots)] <- parts[slots[!is.na(slots)]]
  unlist(page)
}

html_text <- function(text) {
  text <- gsub("&", "&amp;", enc2utf8(as.character(text)), fixed = TRUE)
  gsub(">", "&gt;", gsub("<", "&lt;", text, fixed = TRUE), fixed = TRUE)
}

html_tag <- function(name, text, attributes = "") {
  sprintf("<%s%s>%s</%s>", name, attributes, html_text(text), name)
}

# Leaves out empty tables and empty columns.
html_table <- function(table, caption, most = 500) {
  if (nrow(table) == 0) {
    return(character())
  }
  if (nrow(table) > most) caption <- sprintf("%s (first %d of %d)", caption, most, nrow(table))
  table <- Filter(function(column) !all(is.na(column)), as.list(utils::head(table, most)))
  class <- ifelse(vapply(table, is.numeric, TRUE), " class=\"number\"", "")
  cells <- Map(function(column, class) {
    text <- if (is.double(column)) formatC(column, 3, format = "fg", width = 1) else column
    html_tag("td", ifelse(is.na(column), "", text), class)
  }, table, class)
  c(
    "<div class=\"scroll\"><table>", html_tag("caption", caption),
    "<thead><tr>", html_tag("th", gsub("_", " ", names(table)), class), "</tr></thead><tbody>",
    paste0("<tr>", do.call(paste0, unname(cells)), "</tr>"), "</tbody></table></div>"
  )
}

report_overview <- function(overview) {
  grades <- overview$grades
  grades$meaning <- unname(grade_meanings[grades$evidence])
  without <- overview$without_sets
  without$meaning <- unname(status_meanings[without$status])
  c(
    html_tag("p", paste(sub("^<.*?> ", "", overview$heading), collapse = "; ")),
    html_table(grades, "Targets with sets"), html_table(without, "Targets without")
  )
}

report_accuracy <- function(overview, tc) {
  forecasts <- overview$forecasts
  if (nrow(forecasts) == 0) {
    return(html_tag("p", "No error was measured: no pair was held out, or no target was modelled."))
  }
  labels <- c(
    all = "all regulators", minimal = "minimal set", ensemble = "ensemble of sets",
    no_change = "control: no change", own_history = "control: own history",
    replicate_mean = "control: replicate mean"
  )
  table <- tibble::tibble(
    forecast = unname(labels[forecasts$model]), mean_RMSE = forecasts$rmse,
    "% of targets where it beats no change" = round(100 * forecasts$beats_no_change)
  )
  c(
    html_tag("p", sprintf(
      "Errors on the %d held-out pairs, which no choice looked at. Lower is better. Units: %s.",
      sum(tc$pairs$held_out), tc$normalization$units
    )),
    html_table(table[forecasts$targets == "with sets", ], "Targets with sets"),
    html_table(table[forecasts$targets == "all", ], "All modelled targets")
  )
}

report_design <- function(audit, notes) {
  dropped <- split(audit$dropped, as_levels(audit$dropped$kind, audit$dropped$reason))
  dropped <- bind_tables(lapply(dropped, function(rows) {
    ids <- toString(c(utils::head(rows$id, 20), if (nrow(rows) > 20) "..."))
    list(what = counted(rows$id, rows$kind[1]), reason = rows$reason[1], which = ids)
  }))
  unit <- sprintf(" (%s)", stats::na.omit(audit$time_unit))
  c(
    html_tag("p", paste0(describe_design(audit), ".", collapse = " ")),
    html_tag("p", cli::ansi_strip(notes), " class=\"note\""),
    if (nrow(dropped) == 0) html_tag("p", "Nothing was left out."),
    html_table(dropped, "Left out"), html_table(audit$outliers, "Outlying, and still in"),
    if (audit$lagged) html_table(audit$series, "Series"),
    html_table(audit$steps, paste0("Steps", unit)), html_table(audit$batches, "Batches")
  )
}

report_settings <- function(fit) {
  rule <- fit$rule
  settings <- c(
    rule = rule$type, learner = format(rule$learner),
    vapply(rule[setdiff(names(rule), c("type", "learner"))], toString, ""),
    "candidates at a node, of all regulators" = utils::tail(rule$learner$mtry, 1),
    normalize = fit$data$normalization$method, hold_out = fit$data$hold_out, seed = fit$seed,
    "regsets, for the fit" = fit$version,
    "regsets, for this report" = unname(getNamespaceVersion("regsets")),
    "R, for this report" = as.character(getRversion())
  )
  html_table(tibble::tibble(setting = names(settings), value = unname(settings)), "This run")
}

# Columns rather than records, and regulators by number, keep a whole genome small.
report_json <- function(fit) {
  targets <- tidy(fit, "targets")
  targets$rank <- match(targets$target, best_targets(fit))
  members <- fit$members
  data <- list(
    regulators = fit$regulators, targets = targets,
    sets = list(size = fit$sets$size, rmse = fit$sets$rmse, shared = shared_ids(fit)),
    members = list(
      regulator = match(members$regulator, fit$regulators) - 1L, sign = members$sign,
      importance = members$importance
    ),
    meanings = lapply(c(grade_meanings, status_meanings), jsonlite::unbox)
  )
  json <- jsonlite::toJSON(data, dataframe = "columns", na = "null", digits = I(3))
  # No id can then end the script element that holds it.
  gsub("<", "\\u003c", json, fixed = TRUE)
}
