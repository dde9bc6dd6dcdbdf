#' Learners: the model behind each set
#'
#' A learner predicts one target from some regulators and says how important each one is.
#'
#' `learner_forest()` is a random forest for regression, with importance by variance reduction. It
#' uses AVX2 where the processor has it; `options(regsets.avx2 = FALSE)` turns that off, and changes
#' no result. It takes up to 65,535 training pairs.
#'
#' `learner_ridge()` is ridge regression with an unpenalised intercept and no scaling. Importance is
#' the absolute coefficient.
#'
#' `learner_custom()` wraps any model. It runs on one thread, R's generator is seeded for each
#' target, and errors on unseen pairs come from five-fold cross-validation.
#'
#' @param trees One whole number: how many trees to grow.
#' @param mtry How many candidate regulators each node tries: a function of the number of
#'   regulators, one whole number, or one fraction below 1. It is rounded down, and kept from 1 to
#'   the number of regulators.
#' @param min_leaf One whole number: the fewest distinct pairs in a leaf. 1 grows trees to purity.
#' @param lambda One positive number: the penalty on the sum of squared coefficients.
#' @param fit A `function(x, y)` that gives a fitted model. `x` is a numeric matrix with a row for
#'   each pair and a named column for each regulator, and `y` is a numeric vector.
#' @param predict A `function(model, x)` that gives one number for each row of `x`.
#' @param importance A `function(model)` that gives one number for each column of the `x` that the
#'   model was fitted on, in that order or named. Larger is more important.
#' @return A learner, for [rule_validated()], [rule_published()] or [rank_edges()].
#' @examples
#' learner_forest(trees = 500, mtry = 1 / 3, min_leaf = 3)
#' learner_ridge(lambda = 10)
#'
#' linear <- learner_custom(
#'   fit = function(x, y) lm.fit(cbind(1, x), y)$coefficients,
#'   predict = function(model, x) cbind(1, x) %*% model,
#'   importance = function(model) abs(model[-1])
#' )
#' study <- simulate_time_course(regulators = 10, targets = 2, seed = 1)
#' tidy(find_sets(study$data, study$regulators, study$targets, rule_validated(linear), seed = 1))
#' @name learners
NULL

#' @rdname learners
#' @export
learner_forest <- function(trees = 100, mtry = sqrt, min_leaf = 1) {
  if (!is.function(mtry) && !(is_number(mtry) && mtry > 0 && (mtry < 1 || mtry == round(mtry)))) {
    abort_argument(mtry, "a function, a whole number or a fraction", "mtry", environment())
  }
  trees <- check_count(trees, max = 1e5)
  min_leaf <- check_count(min_leaf)
  new_learner("forest", trees = trees, mtry = mtry, min_leaf = min_leaf)
}

#' @rdname learners
#' @export
learner_ridge <- function(lambda = 1) {
  lambda <- check_number(lambda, min = 0, open = TRUE)
  new_learner("ridge", lambda = lambda)
}

#' @rdname learners
#' @export
learner_custom <- function(fit, predict, importance) {
  functions <- list(fit = fit, predict = predict, importance = importance)
  for (arg in names(functions)) {
    if (!is.function(functions[[arg]])) {
      abort_argument(functions[[arg]], "a function", arg, environment())
    }
  }
  new_learner("custom", fit = fit, predict = predict, importance = importance)
}

new_learner <- function(type, ...) {
  structure(list(type = type, ...), class = "regsets_learner")
}

check_learner <- function(learner, call = caller_env()) {
  check_class(
    learner, "regsets_learner", "learner_forest(), learner_ridge() or learner_custom()",
    call = call
  )
}

#' @export
format.regsets_learner <- function(x, ...) {
  switch(x$type,
    forest = sprintf("random forest (%d trees, leaves of %d or more)", x$trees, x$min_leaf),
    ridge = sprintf("ridge regression (lambda = %g)", x$lambda),
    custom = "custom learner"
  )
}

#' @export
print.regsets_learner <- function(x, ...) {
  cat("<regsets learner> ", format(x), "\n", sep = "")
  invisible(x)
}

# Tabulates a forest's `mtry` for every number of regulators, which leaves the learner plain data.
size_learner <- function(learner, pairs, regulators, call = caller_env()) {
  if (learner$type != "forest") {
    return(learner)
  }
  if (pairs > 65535 || pairs * as.numeric(regulators) > 9e8) {
    cli::cli_abort(c(
      "{pairs} training pairs and {regulators} regulators are too many for a forest.",
      i = "It takes up to 65,535 pairs, and up to 900 million pairs times regulators."
    ), call = call)
  }
  learner$mtry <- tabulate_mtry(learner$mtry, seq_len(regulators), call)
  learner
}

tabulate_mtry <- function(mtry, sizes, call) {
  if (is.function(mtry)) {
    mtry <- unlist(lapply(sizes, mtry))
    if (!is.numeric(mtry) || length(mtry) != length(sizes) || anyNA(mtry)) {
      cli::cli_abort("The function {.arg mtry} must give one number.", call = call)
    }
  } else if (mtry[1] < 1) {
    mtry <- sizes * mtry + 1e-9
  }
  as.integer(pmax(1, pmin(sizes, rep_len(mtry, length(sizes)))))
}

# What the C++ core needs to fit a sized learner on `x`.
learner_spec <- function(learner, x) {
  switch(learner$type,
    forest = c(learner, avx2 = !isFALSE(getOption("regsets.avx2"))),
    ridge = unclass(learner),
    custom = custom_spec(learner, x)
  )
}

custom_spec <- function(learner, x) {
  # Left unevaluated, these would carry their callers' data to every worker.
  force(learner)
  force(x)
  predict_rows <- function(model, values, columns) {
    if (nrow(values) == 0) {
      return(numeric())
    }
    values <- values[, columns, drop = FALSE]
    colnames(values) <- colnames(x)[columns]
    check_custom_result(learner$predict(model, values), nrow(values), "predict", "row")
  }
  cross_validate <- function(columns, y) {
    folds <- sample(rep_len(seq_len(5), length(y)))
    for (fold in split(seq_along(y), folds)) {
      model <- learner$fit(x[-fold, columns, drop = FALSE], y[-fold])
      folds[fold] <- predict_rows(model, x[fold, , drop = FALSE], columns)
    }
    folds
  }
  train <- function(columns, y, fitted, unseen, seed) {
    model <- with_own_seed(seed, learner$fit(x[, columns, drop = FALSE], y))
    predictions <- with_own_seed(seed, {
      if (unseen) cross_validate(columns, y) else if (fitted) predict_rows(model, x, columns)
    })
    list(
      model = model, training_predictions = as.numeric(predictions),
      importance = with_own_seed(seed, custom_importance(learner, model, colnames(x)[columns]))
    )
  }
  list(type = "custom", train = train, predict = predict_rows)
}

custom_importance <- function(learner, model, regulators) {
  importance <- drop(learner$importance(model))
  if (setequal(names(importance), regulators)) importance <- importance[regulators]
  check_custom_result(importance, length(regulators), "importance", "column")
}

check_custom_result <- function(values, count, name, unit) {
  if (!is.numeric(values) || length(values) != count || !all(is.finite(values))) {
    cli::cli_abort(c(
      "The custom learner's {.fn {name}} must give one finite number for each {unit} of {.arg x}.",
      x = "For {count} {unit}{cli::qty(count)}{?s} it gave {.obj_type_friendly {values}} of length
           {length(values)}, with {sum(is.na(values))} missing."
    ), call = NULL)
  }
  as.numeric(values)
}
