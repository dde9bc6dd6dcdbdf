#' Learn what the edges of a known network look like
#'
#' Describes each ordered pair of genes by its [pair_moments()], reduces those to principal
#' components, and fits [rewklr()] to tell known edges from other pairs. Before you trust its
#' scores, see how [evaluate_classifier()] rates them against simple controls.
#'
#' @section Protocols:
#' `"validated"` works on the log scale: counts and linear intensities are normalised as by
#' [steady_state()]. Beside the moments it uses each gene's mean and spread, and how alike the
#' target is to the regulator and to the regulator's other known targets. Non-edges are drawn at
#' random for the same regulators as the edges. A probability is that of a regulator with an average
#' number of targets, given that the first gene is a regulator.
#'
#' `"published"` follows Al-Aamri et al.: [normalize_arrays()], the moments alone, and the least
#' correlated pairs as non-edges. It keeps 5 in 11 pairs for [classifier_accuracy()]. Such non-edges
#' are easy to spot, so its accuracy flatters it and its probabilities are far too high.
#'
#' @inheritParams pair_moments
#' @inheritParams score_edges
#' @inheritParams shared_arguments
#' @param protocol `"validated"` or `"published"`.
#' @param genes Text: when the rows of `x` are probes, the gene of each, in order or named by probe.
#'   A matrix may repeat its row names instead. Probes stay separate rows, and two of one gene never
#'   form a pair.
#' @param targets Text: the genes that may be targets, or `NULL` for all. Leave out any that the
#'   network's makers did not study, since pairs that `gold` lacks count as non-edges.
#' @param components One whole number: how many principal components to keep.
#' @param max_edges One whole number: the most edges to train on.
#' @param sigma,lambda Positive numbers for [rewklr()]; of several, [tune_rewklr()] picks. `"auto"`
#'   is the median distance and 0.1 under the validated protocol, and a grid under the published.
#' @param landmarks One whole number, or `Inf`: see [rewklr()]. Scoring takes time in proportion.
#' @return An object of class `regsets_classifier`, for [predict()][predict.regsets_classifier]. It
#'   holds the expression too. `$data$left_out` lists the rows that were constant or barely
#'   expressed, and `$model$tuning` is the result of any tuning.
#' @references Al-Aamri, Taha, Maalouf, Kudlicki and Homouz (2020) \doi{10.1177/1176934320920310}.
#' @examples
#' study <- simulate_compendium(seed = 1)
#' classifier <- edge_classifier(study$x, study$gold, landmarks = 100, threads = 2)
#' classifier
#' predict(classifier, top = 5, threads = 2)
#' @export
edge_classifier <- function(x, gold, protocol = "validated", seed = NULL,
                            threads = available_threads(), genes = NULL, targets = NULL,
                            assay = NULL, components = 36, max_edges = 6000, sigma = "auto",
                            lambda = "auto", landmarks = 500) {
  call <- rlang::current_env()
  check_choice(protocol, c("validated", "published"))
  seed <- resolve_seed(seed)
  settings <- classifier_settings(
    protocol, threads, components, max_edges, sigma, lambda, landmarks, call
  )
  data <- prepare_genes(x, protocol, genes, assay, call)
  edges <- match_network(gold, data, "gold", call)
  candidates <- candidate_pairs(edges, gene_numbers(targets, data, "targets", call))
  check_trainable(candidates$is_edge, "{.arg gold} has", call)
  classifier <- with_own_seed(seed, {
    trained <- if (protocol == "validated") {
      train_validated(data, candidates, settings)
    } else {
      train_published(data, candidates, edges, settings, call)
    }
    c(trained, list(roles = fit_roles(trained, settings)))
  })
  structure(
    c(classifier, list(protocol = protocol, settings = settings, seed = seed)),
    class = "regsets_classifier"
  )
}

classifier_settings <- function(protocol, threads, components, max_edges, sigma, lambda, landmarks,
                                call) {
  is_tuned <- protocol == "published"
  if (identical(lambda, "auto")) lambda <- if (is_tuned) c(0.01, 0.1, 1) else 0.1
  list(
    threads = check_threads(threads, call), components = check_count(components, call = call),
    max_edges = check_count(max_edges, min = 10, call = call),
    sigma = if (!identical(sigma, "auto")) check_positive(sigma, call = call),
    widths = if (is_tuned) c(0.25, 0.5, 1) else 1, lambda = check_positive(lambda, call = call),
    landmarks = if (identical(landmarks, Inf)) Inf else check_count(landmarks, call = call)
  )
}

check_trainable <- function(is_edge, subject, call) {
  edges <- sum(is_edge, na.rm = TRUE)
  others <- sum(!is_edge, na.rm = TRUE)
  if (min(edges, others) < 10) {
    cli::cli_abort(c(
      paste(subject, "{edges} edge{?s} and {others} non-edge{?s} among the candidate pairs."),
      i = "Training needs both classes, with at least 10 pairs of each."
    ), call = call)
  }
}

# Cells that are NA in `candidates$is_edge` play no part. Each regulator has the same share of the
# non-edges as of the edges. Otherwise the model would learn to recognise the much-studied
# regulators, which says nothing about any other.
train_validated <- function(data, candidates, settings) {
  is_edge <- candidates$is_edge
  known <- which(is_edge)
  edges <- draw(known, settings$max_edges)
  per_edge <- min(5, settings$max_edges / length(edges))
  quota <- round(per_edge * tabulate(arrayInd(edges, dim(is_edge))[, 1], nrow(is_edge)))
  others <- unlist(lapply(seq_along(quota), function(row) {
    row + nrow(is_edge) * (draw(which(!is_edge[row, ]), quota[row]) - 1)
  }))
  training <- draw_probes(data, cell_genes(candidates, c(edges, others)))
  training$is_edge <- is_edge[c(edges, others)]
  source <- list(data = data, regulons = fit_regulons(data, cell_genes(candidates, known)))
  train_on(source, training, mean(is_edge, na.rm = TRUE), settings)
}

train_on <- function(source, training, tau, settings) {
  features <- pair_features(source, training, settings$threads)
  model <- fit_pair_model(features, training$is_edge, tau, settings)
  c(source, list(training = training, model = model))
}

# A second model, for direction: which gene of a candidate pair stands in the regulator's place?
fit_roles <- function(trained, settings, most_pairs = 2000) {
  is_edge <- trained$training$is_edge
  tau <- trained$model$fit$tau
  size <- min(most_pairs, sum(is_edge) / tau, sum(!is_edge) / (1 - tau))
  rows <- c(draw(which(is_edge), round(size * tau)), draw(which(!is_edge), round(size * (1 - tau))))
  features <- pair_features(trained, trained$training[rows, ], settings$threads, both_ways = TRUE)
  settings[c("sigma", "widths", "lambda", "landmarks")] <-
    list(NULL, 1, 1, min(settings$landmarks, 250))
  fit_pair_model(features, rep(1:0, each = length(rows)), 0.5, settings)
}

check_classifier <- function(classifier, arg = caller_arg(classifier), call = caller_env()) {
  check_class(classifier, "regsets_classifier", "edge_classifier()", arg, call)
}

#' @export
print.regsets_classifier <- function(x, ...) {
  data <- x$data
  cat(
    "Edge classifier, ", x$protocol, " protocol: ", counted(data$genes, "gene"),
    if (data$has_probes) paste0(" (", counted(data$probes, "probe"), ")"),
    ", ", counted(data$samples, "sample"), "\n",
    sep = ""
  )
  print(x$model$fit)
  if (x$protocol == "published") {
    test <- classifier_accuracy(x)
    cat(
      sprintf(
        "Test accuracy %.1f%%, against %.1f%% for correlation alone\n",
        100 * test$accuracy[1], 100 * test$accuracy[2]
      ),
      sprintf("It calls %.0f%% of random non-edges edges\n", 100 * test$random_called[1]),
      sep = ""
    )
  } else {
    cat("evaluate_classifier() rates it against controls\n")
  }
  invisible(x)
}

#' Simulate a compendium with a known network
#'
#' Each target follows one regulator through a saturating curve, with noise. Regulators are
#' independent of each other, and there are also genes that follow none.
#'
#' @param regulators,targets,unregulated,samples Whole numbers: how many of each.
#' @param noise One number: the standard deviation of a target's noise, relative to its signal's.
#' @inheritParams shared_arguments
#' @return A list of `x`, a matrix of log expression, and `gold`, a tibble of edges.
#' @examples
#' simulate_compendium(seed = 1)$gold
#' @export
simulate_compendium <- function(regulators = 10, targets = 100, unregulated = 20, samples = 60,
                                noise = 1, seed = NULL) {
  check_count(regulators)
  check_count(targets)
  check_count(unregulated, min = 0)
  check_count(samples, min = 2)
  check_number(noise, min = 0)
  ids <- c(sprintf("R%d", seq_len(regulators)), sprintf("G%d", seq_len(targets + unregulated)))
  source <- rep_len(seq_len(regulators), targets)
  rows <- regulators + seq_len(targets)
  with_own_seed(resolve_seed(seed), {
    x <- matrix(stats::rnorm(length(ids) * samples), length(ids))
    signal <- scale_genes(tanh(2 * x[source, , drop = FALSE]))$values
    x[rows, ] <- (signal + noise * x[rows, ]) / sqrt(1 + noise^2)
    x <- x * stats::runif(length(ids), 0.4, 0.8) + stats::runif(length(ids), 6, 10)
  })
  dimnames(x) <- list(ids, paste0("s", seq_len(samples)))
  list(x = x, gold = edge_table(list(regulator = ids[source], target = ids[rows])))
}

edge_table <- function(columns) {
  tibble::new_tibble(columns, nrow = length(columns$regulator), class = "regsets_edges")
}
