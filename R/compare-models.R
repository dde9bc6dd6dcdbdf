# The models of a comparison, for one chunk of targets. The search supplies the model on all
# candidates and the sets, and only the other choices of regulators are fitted here.

# Gives the screen's `table`, and `models`: for each target, what the screen knows of its model on
# all candidates.
screen_for_comparison <- function(tc, problem, asked, threads, progress) {
  targets <- asked$target
  screen <- screen_chunk(tc, problem, targets, threads, progress, asked$top_size)
  unknown <- vector("list", length(targets))
  models <- tibble::tibble(target = targets, full = unknown, top = unknown)
  models <- note_full_models(models, screen$modelled, screen)
  list(table = screen$table, models = models[c("full", "top")])
}

note_full_models <- function(plan, targets, pass) {
  if (!is.null(pass$full)) {
    rows <- match(targets, plan$target)
    plan$full[rows] <- lapply(seq_along(rows), function(i) pass$full[, i])
    plan$top[rows] <- pass$top
  }
  plan
}

# `plan` has the screen's row for each target, with the lists `gold`, `full` and `top`.
compare_chunk <- function(tc, problem, plan, threads, progress) {
  count <- nrow(plan)
  stage <- function(from, to, tasks) {
    function(done) progress(floor(count * (from + (to - from) * done / tasks)))
  }
  searched <- plan[is.na(plan$status), ]
  # A search is the work of many models.
  share <- 10 * nrow(searched) / (10 * nrow(searched) + count)
  search <- if (nrow(searched) > 0) {
    report <- stage(0, share, nrow(searched))
    search_chunk(tc, problem, searched, threads, report, lengths(searched$gold))
  }
  plan <- note_full_models(plan, searched$target, search)
  data <- plan_data(tc, problem, plan)
  sets <- searched_sets(search, problem, plan, nrow(data$held_out_next))
  minimal <- match(seq_len(count), sets$owner)
  full <- do.call(cbind, plan$full)

  # Where a choice of regulators comes up again, so does its model.
  candidates <- candidate_columns(problem, data)
  is_whole <- which(pmax(lengths(plan$gold), lengths(sets$columns[minimal])) == lengths(candidates))
  known <- list(
    owner = c(sets$owner, is_whole), columns = c(sets$columns, candidates[is_whole]),
    predictions = cbind(sets$predictions, full[, is_whole, drop = FALSE])
  )
  choices <- list(
    forest_gold = plan$gold, forest_top = plan$top,
    forest_random = cpp_draw_regulators(problem, data, lengths(sets$columns[minimal]))
  )
  forests <- predict_choices(problem, data, choices, known, threads, stage(share, 1, 3 * count))
  problem$learner <- learner_spec(learner_ridge(), problem$x)
  choices <- list(ridge_all = candidates, ridge_gold = plan$gold)
  ridges <- predict_choices(problem, data, choices, NULL, threads, stage(1, 1, 1))

  ensembles <- ensemble_predictions(sets$predictions, sets$owner)
  predictions <- c(forests, ridges, control_predictions(tc, data), list(
    forest_all = full, forest_minimal = sets$predictions[, minimal, drop = FALSE],
    ensemble = ensembles[, match(seq_len(count), unique(sets$owner)), drop = FALSE]
  ))
  if (!tc$lagged) predictions$no_change <- NA
  series <- held_out_series(tc)
  squares <- lapply(predictions[compared_models], series_squares, data$held_out_next, series)
  list(targets = plan$target, found = search$found, squares = unlist(squares, use.names = FALSE))
}

# The targets' data, with the forecast that the screen chose for each.
plan_data <- function(tc, problem, plan) {
  data <- target_data(tc, problem, plan$target, problem$pools)
  data$forecast <- t(as.matrix(plan[forecast_columns]))
  data
}

candidate_columns <- function(problem, data) {
  all <- seq_along(problem$regulators)
  without_self <- function(columns, self) if (self > 0) columns[columns != self] else columns
  Map(without_self, unname(data$allowed) %||% list(all), data$self)
}

# Each set's `owner` (a row of `plan`), `columns` and held-out `predictions`.
searched_sets <- function(search, problem, plan, held_out) {
  sets <- search$found$sets %||% new_sets()
  columns <- match(search$found$members$regulator, problem$regulators)
  set <- rep(seq_len(nrow(sets)), sets$size)
  list(
    owner = match(sets$target, plan$target),
    columns = unname(split(columns[order(set, columns)], set)),
    predictions = search$predictions %||% matrix(0, held_out, 0)
  )
}

# Each of `choices` lists some regulators for every target. Gives, for each, the held-out
# predictions with a column for each target, which is NA where it lists none. Nothing is fitted
# that is `known` or that two choices share.
predict_choices <- function(problem, data, choices, known, threads, progress) {
  count <- length(data$names)
  asked <- length(known$owner) + seq_len(count * length(choices))
  owner <- c(known$owner, rep(seq_len(count), length(choices)))
  columns <- c(known$columns, unlist(choices, recursive = FALSE, use.names = FALSE))
  first <- first_of_same(owner, columns)
  new <- asked[first[asked] == asked & lengths(columns[asked]) > 0]
  predictions <- known$predictions %||% data$held_out_next[, 0, drop = FALSE]
  if (length(new) > 0) {
    entries <- subset_targets(data, owner[new])
    entries$allowed <- columns[new]
    predictions <- cbind(predictions, cpp_regrow(problem, entries, threads, progress))
  }
  source <- match(first[asked], c(seq_along(known$owner), new))
  by_choice <- split(source, factor(rep(names(choices), each = count), names(choices)))
  lapply(by_choice, function(column) predictions[, column, drop = FALSE])
}

# For each entry, the first one with the same owner and columns.
first_of_same <- function(owner, columns) {
  # Spelling out thousands of columns is slow, and needless where no other entry has as many.
  key <- paste(owner, lengths(columns))
  tied <- key %in% key[duplicated(key)]
  key[tied] <- paste(key[tied], vapply(columns[tied], paste, "", collapse = " "))
  match(key, key)
}
