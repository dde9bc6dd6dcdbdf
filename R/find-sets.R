#' Find each gene's sets of regulators
#'
#' For each target, finds a minimal set of regulators that predicts its next level, and then further
#' sets that do about as well and share no member with each other. Their mean prediction is the
#' ensemble.
#'
#' Only training pairs decide the sets, and every RMSE is measured on held-out pairs. A target's
#' result depends on its data, the rule and the seed. It does not depend on the threads, the order
#' of genes or samples, or the other targets, except through the false discovery rate.
#'
#' @section Checkpoints:
#' With `checkpoint`, each finished chunk of targets is saved, and the same call resumes a run that
#' was stopped or killed. `threads` and `BPPARAM` may change in between. Where `seed` or `rule` is
#' left at its default, the run keeps the one that it started with. A folder from other data,
#' targets or settings is refused with the reason, and a damaged chunk is computed again. A later
#' version of regsets keeps every stored result and computes the rest. The folder holds a copy of
#' the data, and stays until you delete it.
#'
#' @inheritSection rules What a set shows
#' @param tc The result of [time_course()] or [steady_state()].
#' @param regulators The candidates: gene ids as text, or the path of a list of them. To give each
#'   target its own, a data frame of allowed edges with the columns `regulator` and `target`. A
#'   gene is never its own regulator.
#' @param targets Gene ids as text, the path of a list of them, or `NULL` for every gene.
#' @param rule The result of [rule_validated()] or [rule_published()].
#' @inheritParams shared_arguments
#' @param BPPARAM `NULL` to work in this process, or a BiocParallel back-end such as `SnowParam()`,
#'   `MulticoreParam()` or `BatchtoolsParam()`. It changes no result. Workers on one machine divide
#'   `threads` among them, and a scheduler's job uses the cores that it is given. For Slurm, use the
#'   template `system.file("slurm.tmpl", package = "regsets")`.
#' @param checkpoint `NULL`, or text: the path of a folder in which to save finished work. It is
#'   made if need be.
#' @return A fit, of class `regsets_fit`. It is plain data with no trees, so [saveRDS()] keeps it
#'   whole. See [tidy.regsets_fit()] for its tables and [summary.regsets_fit()] for an overview.
#' @examples
#' study <- simulate_time_course(seed = 1)
#' fit <- find_sets(study$data, study$regulators, study$targets, seed = 1)
#' fit
#' tidy(fit)
#' @export
find_sets <- function(tc, regulators, targets = NULL, rule = rule_validated(), seed = NULL,
                      threads = available_threads(),
                      BPPARAM = NULL, checkpoint = NULL) { # nolint: object_name_linter.
  check_data(tc)
  has_default_rule <- missing(rule)
  check_rule(rule)
  threads <- check_threads(threads)
  workers <- new_workers(threads, BPPARAM)
  candidates <- resolve_candidates(regulators, tc)
  targets <- resolve_targets(targets, tc)
  stored <- if (!is.null(checkpoint)) read_run(checkpoint)
  # Defaults can change between versions, and a drawn seed between calls.
  if (has_default_rule) rule <- stored$default_rule %||% rule
  problem <- sets_problem(tc, candidates, rule, resolve_seed(seed %||% stored$seed))
  if (!is.null(checkpoint)) {
    checkpoint <- open_checkpoint(checkpoint, stored, tc, problem, targets, has_default_rule)
  }
  for (note in problem$notes) cli::cli_inform(c(i = "{note}"))
  table <- screen_targets(tc, problem, targets, threads, workers, checkpoint)
  search_targets(tc, problem, table, threads, workers, checkpoint)
}

sets_problem <- function(tc, candidates, rule, seed, call = caller_env()) {
  is_validated <- rule$type == "validated"
  background <- if (is_validated) background_genes(tc, candidates$regulators)
  extra <- setdiff(background, candidates$regulators)
  problem <- new_problem(tc, candidates, rule$learner, seed, extra, call)
  problem$rule <- rule
  problem$rule$learner <- problem$sized_learner
  if (!is_validated) {
    problem$design <- list(beyond_batch = new_nuisance(rep(1L, nrow(problem$x))))
    return(problem)
  }
  replicates <- find_replicates(tc, background)
  design <- validated_design(tc, problem, background, replicates)
  c(problem, list(
    # A q-value is never below its p-value, so no target above this level is searched.
    search_level = rule$fdr,
    replicates = replicates, pools = replicate_pools(tc, replicates), design = design,
    notes = design_notes(tc, design, replicates, length(candidates$regulators))
  ))
}

# Gives the fit, from the table of screen_targets().
search_targets <- function(tc, problem, table, threads, workers = new_workers(threads),
                           checkpoint = NULL) {
  found <- map_targets(
    tc, problem, table[is.na(table$status), c("target", "shortlist")], search_pass, "Finding sets",
    workers, pass_store(checkpoint, "search")
  )
  new_fit(tc, problem, table, found)
}

# Gives a row for each target. `status` is NA for those to search.
screen_targets <- function(tc, problem, targets, threads, workers = new_workers(threads),
                           checkpoint = NULL) {
  # The published rule fits no model here, which is not worth a cluster's queue.
  if (problem$rule$type == "published") workers <- new_workers(threads)
  control_discoveries(problem, map_targets(
    tc, problem, targets, screen_pass, "Screening targets", workers,
    pass_store(checkpoint, "screen")
  ))
}

# What these two give is stored in checkpoints, and so is part of their format.
screen_pass <- function(...) screen_chunk(...)$table
search_pass <- function(...) search_chunk(...)$found

control_discoveries <- function(problem, tables) {
  table <- bind_tables(tables)
  table$q_value <- stats::p.adjust(table$p_value, "BH")
  table$status[which(table$q_value > (problem$rule$fdr %||% 1))] <- "not predictable"
  table
}

# Both passes also give what they know of the models on all candidates: `full`, the held-out
# predictions, and `top`, each one's `top_size` most important regulators. The screen has them for
# the `modelled` targets under the validated rule, and the search under the published one.
screen_chunk <- function(tc, problem, targets, threads, progress, top_size = 0L) {
  data <- target_data(tc, problem, targets, problem$pools)
  data$top_size <- rep_len(top_size, length(targets))
  table <- tibble::tibble(
    target = targets, status = obstacles(data, problem), evidence = "untested", p_value = NA_real_,
    rmse_all = NA_real_, carry = 0, deviation = 0, weight = 1, !!!control_errors(tc, data),
    shortlist = list(integer())
  )
  usable <- is.na(table$status)
  screened <- NULL
  if (problem$rule$type == "validated" && any(usable)) {
    data <- subset_targets(data, usable)
    screened <- cpp_screen_validated(problem, data, threads, progress)
    table$p_value[usable] <- screened$p_value
    table$evidence[usable] <- ifelse(screened$specific == 1, "specific", "profile")
    table$rmse_all[usable] <- rmse(screened$full, data$held_out_next)
    table[usable, forecast_columns] <- t(screened$forecast)
    table$shortlist[usable] <- screened$shortlist
  }
  modelled <- targets[usable & !is.null(screened)]
  list(table = table, modelled = modelled, full = screened$full, top = screened$top)
}

forecast_columns <- c("carry", "deviation", "weight")

# `screened` holds the screen's `target` and `shortlist`.
search_chunk <- function(tc, problem, screened, threads, progress, top_size = 0L) {
  targets <- screened$target
  data <- target_data(tc, problem, targets, problem$pools)
  data$shortlist <- screened$shortlist
  data$top_size <- rep_len(top_size, length(targets))
  search <- switch(problem$rule$type,
    validated = cpp_search_validated,
    published = cpp_search_published
  )
  found <- search(problem, data, threads, progress)
  owner <- rep(seq_along(targets), found$n_sets)
  observed <- data$held_out_next
  sets <- new_sets(
    targets[owner], sequence(found$n_sets), found$size,
    rmse(found$predictions, observed[, owner, drop = FALSE])
  )
  errors <- tibble::tibble(target = targets, rmse_ensemble = NA_real_)
  errors$rmse_ensemble[unique(owner)] <- rmse(
    ensemble_predictions(found$predictions, owner), observed[, unique(owner), drop = FALSE]
  )
  if (!is.null(found$full)) errors$rmse_all <- rmse(found$full, observed)
  members <- new_members(sets, problem$regulators[found$column], found$importance, found$sign)
  list(
    found = list(errors = errors, sets = sets, models = found$models, members = members),
    predictions = found$predictions, full = found$full, top = found$top
  )
}

bind_tables <- function(tables) {
  tibble::as_tibble(data.table::setDF(data.table::rbindlist(tables)))
}
