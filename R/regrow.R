# A fit keeps no trees. Its models are grown again, identically, when they are needed.

# Predicts the next level by the sets in rows `sets` of `fit$sets`. `values` holds normalised
# levels, with a row for each sample and a named column for each member and, with a lag, each
# target. `pooled` is like it, with each target's mean over the sample's replicates. Gives a matrix
# with a row for each sample and a column for each set.
predict_sets <- function(fit, sets, values, pooled = values, threads = 1L) {
  if (length(sets) == 0) {
    return(matrix(0, nrow(values), 0))
  }
  owner <- rep(seq_along(sets), fit$sets$size[sets])
  members <- unname(split(fit$members$regulator[member_rows(fit, sets)], owner))
  regulators <- sort_ids(unique(unlist(members)))
  targets <- fit$sets$target[sets]
  learner <- fit$rule$learner
  learner$mtry <- learner$mtry[seq_along(regulators)]
  problem <- new_problem(fit$data, list(regulators = regulators), learner, fit$seed)
  problem$held_out_x <- values[, match(regulators, colnames(values)), drop = FALSE]
  level_of <- function(levels, genes) {
    if (!fit$data$lagged) {
      return(matrix(0, 0, length(genes)))
    }
    levels[, match(genes, colnames(levels)), drop = FALSE]
  }

  regrow <- function(chunk, threads, progress) {
    genes <- targets[chunk]
    data <- target_data(fit$data, problem, unique(genes), fit$pools)
    data <- subset_targets(data, match(genes, unique(genes)))
    columns <- match(unlist(members[chunk]), regulators)
    owner <- rep(seq_along(chunk), lengths(members[chunk]))
    data$allowed <- split(columns[order(owner, columns)], owner)
    data$held_out_own <- level_of(values, genes)
    data$held_out_pooled <- level_of(pooled, genes)
    data$forecast <- t(as.matrix(fit$targets[match(genes, fit$targets$target), forecast_columns]))
    if (learner$type == "custom") problem$learner$train <- replay(fit$models[sets[chunk]])
    cpp_regrow(problem, data, threads, progress)
  }
  do.call(cbind, map_chunks(seq_along(sets), problem, "Predicting", threads, regrow))
}

# Stands in for a custom learner's training, and hands out its kept models in turn.
replay <- function(models) {
  given <- 0
  function(...) {
    given <<- given + 1
    list(model = models[[given]], importance = numeric(), training_predictions = numeric())
  }
}
