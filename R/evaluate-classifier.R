#' Cross-validate an edge classifier, beside its controls
#'
#' Trains the validated protocol of [edge_classifier()] once for each fold, and tests it on the
#' candidate pairs that were held out: the regulators of `gold` with every target. The controls show
#' how much of the score needs no knowledge of the pair.
#'
#' * `correlation`: the absolute correlation.
#' * `degree`: the product of the two genes' shares of edges in training. It uses no expression.
#' * `gene_features`: the same model on each gene's own moments, mean and spread.
#'
#' `auroc_matched` is the AUROC against degree-matched non-edges. Two held-out edges, a to x and b
#' to y, are set against the non-edges a to y and b to x. Each gene then counts as often in both
#' classes, so only what is particular to a pair can lift a method above 0.5.
#'
#' `evaluate_direction()` asks, of each held-out edge that `gold` does not also list in reverse,
#' whether `predict(type = "direction")` prefers the right way round. Its control, `less_variable`,
#' takes the gene that varies less for the regulator.
#'
#' @inheritParams edge_classifier
#' @param hold_out What a fold keeps from training. `"regulators"` rates predictions for regulators
#'   with no known targets, and `"pairs"` rates further targets for known regulators. `"targets"`
#'   holds out target genes. `"both"` tests pairs of which training saw neither gene in that role.
#' @param folds One whole number: how many folds.
#' @param sigma,lambda As in [edge_classifier()]. Tuning sees the training pairs only.
#' @return A tibble with a row for each `method` and `fold`, and a [plot()][classifier_plots].
#'   `summary()` gives the means over folds.
#'
#'   `evaluate_classifier()` gives `auroc`, `aupr` and `prevalence` as in [score_edges()], on at
#'   most 200,000 random pairs of each fold, and `auroc_matched`, which is `NA` for a fold with no
#'   such edges to cross. `evaluate_direction()` gives `accuracy` and `n_edges`.
#' @examples
#' study <- simulate_compendium(seed = 1)
#' summary(evaluate_classifier(study$x, study$gold, folds = 3, landmarks = 50, threads = 2))
#' summary(evaluate_direction(study$x, study$gold, folds = 3, landmarks = 50, threads = 2))
#' @export
evaluate_classifier <- function(x, gold, hold_out = "regulators", seed = NULL,
                                threads = available_threads(), folds = 5, genes = NULL,
                                targets = NULL, assay = NULL, components = 36, max_edges = 6000,
                                sigma = "auto", lambda = "auto", landmarks = 500) {
  cross_validate(test_ranking, rlang::current_env())
}

#' @rdname evaluate_classifier
#' @export
evaluate_direction <- function(x, gold, hold_out = "regulators", seed = NULL,
                               threads = available_threads(), folds = 5, genes = NULL,
                               targets = NULL, assay = NULL, components = 36, max_edges = 6000,
                               sigma = "auto", lambda = "auto", landmarks = 500) {
  cross_validate(test_direction, rlang::current_env())
}

# `input` is the frame of the user's call, with its arguments.
cross_validate <- function(test, input) {
  call <- input
  hold_out <- input$hold_out
  check_choice(hold_out, c("regulators", "pairs", "targets", "both"), call = call)
  folds <- check_count(input$folds, min = 2, arg = "folds", call = call)
  seed <- resolve_seed(input$seed, call)
  settings <- classifier_settings(
    "validated", input$threads, input$components, input$max_edges, input$sigma, input$lambda,
    input$landmarks, call
  )
  data <- prepare_genes(get("x", input), "validated", input$genes, input$assay, call)
  edges <- match_network(get("gold", input), data, "gold", call)
  candidates <- candidate_pairs(edges, gene_numbers(input$targets, data, "targets", call))
  check_trainable(candidates$is_edge, "{.arg gold} has", call)
  progress <- progress_bar("Cross-validating", folds)
  results <- with_own_seed(seed, {
    dealt <- deal_folds(candidates$is_edge, hold_out, folds)
    lapply(seq_len(folds), function(fold) {
      split <- split_candidates(candidates, dealt, fold)
      check_fold(split, fold, hold_out, call)
      trained <- train_validated(data, split$training, settings)
      scores <- test(trained, c(split, list(edges = edges)), settings)
      progress(fold)
      cbind(scores[1], fold = fold, scores[-1])
    })
  })
  results <- do.call(rbind, results)
  results <- results[order(match(results$method, results$method)), ]
  tibble::new_tibble(as.list(results), nrow = nrow(results), class = "regsets_evaluation")
}

# Gives a list of one or two matrices of folds. Items are dealt in order of their number of edges,
# so that every fold has its share of them.
deal_folds <- function(is_edge, hold_out, folds) {
  deal <- function(degree) {
    rounds <- ceiling(length(degree) / folds)
    hands <- order(rep(seq_len(rounds), each = folds), stats::runif(rounds * folds))
    as.integer((hands - 1) %% folds + 1)[rank(-degree, ties.method = "random")]
  }
  spread <- function(fold, ...) matrix(fold, nrow(is_edge), ncol(is_edge), ...)
  c(
    if (hold_out == "pairs") list(spread(deal(is_edge %in% TRUE))),
    if (hold_out %in% c("regulators", "both")) list(spread(deal(rowSums(is_edge, na.rm = TRUE)))),
    if (hold_out %in% c("targets", "both")) {
      list(spread(deal(colSums(is_edge, na.rm = TRUE)), byrow = TRUE))
    }
  )
}

split_candidates <- function(candidates, dealt, fold) {
  is_held <- lapply(dealt, `==`, fold)
  training <- test <- candidates
  training$is_edge[Reduce(`|`, is_held)] <- NA
  test$is_edge[!Reduce(`&`, is_held)] <- NA
  list(training = training, test = test)
}

check_fold <- function(split, fold, hold_out, call) {
  if (!all(c(TRUE, FALSE) %in% split$test$is_edge)) {
    cli::cli_abort(c(
      "With {hold_out} held out, fold {fold} has no edge, or no non-edge, to test.",
      i = "The network has {counted(split$test$regulators, 'regulator')}. Use fewer {.arg folds},
           or hold out pairs."
    ), call = call)
  }
  check_trainable(split$training$is_edge, paste("Without fold", fold, "there are"), call)
}

# Cells of edges, and of as many non-edges among exactly the same regulators and targets.
degree_matched_cells <- function(is_edge, most_crosses = 10000) {
  edges <- which(is_edge)
  at <- arrayInd(edges, dim(is_edge))
  n <- length(edges)
  couples <- sample.int(n^2, min(n^2, 50 * most_crosses)) - 1
  first <- couples %/% n + 1
  second <- couples %% n + 1
  cross <- function(regulator, target) at[regulator, 1] + nrow(is_edge) * (at[target, 2] - 1)
  usable <- which(!is_edge[cross(first, second)] & !is_edge[cross(second, first)])
  usable <- utils::head(usable, most_crosses)
  first <- first[usable]
  second <- second[usable]
  c(edges[first], edges[second], cross(first, second), cross(second, first))
}

# Smoothed, so that a gene that training never saw gets the overall share.
degree_scores <- function(is_edge, cells) {
  overall <- mean(is_edge, na.rm = TRUE)
  rate <- function(sums) (sums(is_edge, na.rm = TRUE) + 1) / (sums(!is.na(is_edge)) + 1 / overall)
  at <- arrayInd(cells, dim(is_edge))
  rate(rowSums)[at[, 1]] * rate(colSums)[at[, 2]]
}

gene_feature_scores <- function(trained, pairs, settings) {
  own <- trained$data$recipe$own
  describe <- function(pairs) cbind(own[pairs$from, , drop = FALSE], own[pairs$to, , drop = FALSE])
  training <- trained$training
  settings["sigma"] <- list(NULL)
  model <- fit_pair_model(describe(training), training$is_edge, trained$model$fit$tau, settings)
  stats::predict(model$fit, describe(pairs) %*% model$projection, "link", settings$threads)
}

test_ranking <- function(trained, split, settings, most_pairs = 200000) {
  is_edge <- split$test$is_edge
  kept <- min(1, most_pairs / sum(!is.na(is_edge)))
  thin <- function(cells) draw(cells, ceiling(kept * length(cells)))
  held <- c(thin(which(is_edge)), thin(which(!is_edge)))
  matched <- degree_matched_cells(is_edge)
  cells <- unique(c(held, matched))
  pairs <- draw_probes(trained$data, cell_genes(split$test, cells))
  scores <- list(
    rewklr = pair_links(trained, pairs, settings$threads),
    correlation = correlation_strength(trained$data, pairs, settings$threads),
    degree = degree_scores(split$training$is_edge, cells),
    gene_features = gene_feature_scores(trained, pairs, settings)
  )
  areas <- function(tested) {
    rows <- match(tested, cells)
    vapply(scores, function(score) ranking_areas(score[rows], is_edge[tested]), numeric(2))
  }
  plain <- areas(held)
  data.frame(
    method = names(scores), auroc = plain["auroc", ], aupr = plain["aupr", ],
    prevalence = mean(is_edge[held]),
    auroc_matched = if (length(matched) > 0) areas(matched)["auroc", ] else NA_real_,
    row.names = NULL
  )
}

test_direction <- function(trained, split, settings) {
  data <- trained$data
  held <- cell_genes(split$test, which(split$test$is_edge))
  known <- gene_keys(data, split$edges$from, split$edges$to)
  pairs <- draw_probes(data, held[!gene_keys(data, held$to, held$from) %in% known, ])
  trained$roles <- fit_roles(trained, settings)
  found <- direction_probabilities(trained, pairs, settings$threads)
  right <- function(lead) share((sign(lead) + 1) / 2)
  data.frame(
    method = c("rewklr", "less_variable"),
    accuracy = c(
      right(found$forward - found$reverse), right(data$spread[pairs$to] - data$spread[pairs$from])
    ),
    n_edges = nrow(pairs)
  )
}

#' @export
summary.regsets_evaluation <- function(object, ...) {
  method <- factor(object$method, unique(object$method))
  means <- lapply(object[setdiff(names(object), c("method", "fold"))], function(values) {
    as.vector(tapply(values, method, function(fold) share(fold[!is.na(fold)])))
  })
  tibble::as_tibble(c(list(method = levels(method)), means))
}
