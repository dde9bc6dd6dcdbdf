# The model of a set that optimize_expression() searches. It has a `name`, and two functions of
# start_levels(): `predict`, and the `error` of that prediction as a standard deviation.

# A forest flattens a response towards the ends of its range, so levels that are read off it
# overshoot a goal or give up on it. A smooth model does not, but outliers can throw it far off,
# so it must win clearly, and not only on the largest errors.
response_model <- function(fit, set, moved) {
  smooth <- function(fit, set) smooth_response(fit, set, moved)
  prefers_smooth <- fit$rule$learner$type == "forest" && sum(!fit$data$pairs$held_out) >= 12 &&
    all(blocked_errors(fit, set, smooth) < c(0.8, 0.9) * blocked_errors(fit, set, learner_response))
  if (prefers_smooth) smooth(fit, set) else learner_response(fit, set)
}

# Cross-validates on blocks of the training pairs. They are in order of series, so a block is
# mostly of series that the model has not seen.
blocked_errors <- function(fit, set, make_model, blocks = 4) {
  fit$data$pairs <- fit$data$pairs[!fit$data$pairs$held_out, ]
  pairs <- pair_levels(fit, set)
  block <- ceiling(blocks * seq_along(pairs$target) / length(pairs$target))
  misses <- lapply(seq_len(blocks), function(left_out) {
    fit$data$pairs$held_out <- block == left_out
    unseen <- some_rows(pairs, block == left_out)
    make_model(fit, set)$predict(unseen) - unseen$target
  })
  c(rmse = sqrt(mean(unlist(misses)^2)), absolute = mean(abs(unlist(misses))))
}

# The start_levels() of every pair, and the `target`'s next level.
pair_levels <- function(fit, set) {
  pairs <- fit$data$pairs
  c(
    start_levels(own_states(fit, pairs$from, genes_read_by(fit, set))),
    list(target = sample_rows(by_sample(fit$data, fit$sets$target[set]), pairs$to))
  )
}

learner_response <- function(fit, set) {
  predict <- function(levels) drop(predict_sets(fit, set, levels$values, levels$pooled))
  error <- function(levels) {
    if (!is.na(fit$sets$rmse[set])) {
      return(fit$sets$rmse[set])
    }
    # A forest's training error is far too low, and a custom learner's models cannot be refitted.
    if (fit$rule$learner$type != "custom" && nrow(fit$data$pairs) >= 12) {
      return(blocked_errors(fit, set, learner_response)[["rmse"]])
    }
    pairs <- pair_levels(fit, set)
    rmse(cbind(predict(pairs)), pairs$target)
  }
  list(name = fit$rule$learner$type, predict = predict, error = error)
}

smooth_response <- function(fit, set, moved) {
  own <- if (fit$data$lagged) fit$sets$target[set] else character()
  with_inputs <- function(f, levels, ...) {
    level <- levels$values[, own, drop = FALSE]
    current <- cbind(level, level - levels$pooled[, own, drop = FALSE])
    f(levels$values[, moved, drop = FALSE], current, ...)
  }
  pairs <- pair_levels(fit, set)
  training <- some_rows(pairs, !fit$data$pairs$held_out)
  model <- with_inputs(fit_smooth_model, training, drop(training$target))
  predict <- function(levels) with_inputs(model$predict, levels)
  error <- function(levels) {
    misses <- (predict(pairs) - pairs$target)[fit$data$pairs$held_out]
    noise <- max(model$noise, sqrt(mean(misses^2)), na.rm = TRUE)
    sqrt(noise^2 + with_inputs(model$variance, levels))
  }
  list(name = "smooth", predict = predict, error = error)
}
