# The training and tests of Al-Aamri et al.

train_published <- function(data, candidates, edges, settings, call) {
  wanted <- round(settings$max_edges * 11 / 6)
  positives <- draw_probes(data, cell_genes(candidates, draw(which(candidates$is_edge), wanted)))
  negatives <- least_correlated(data, edges, nrow(positives))
  check_trainable(rep(c(TRUE, FALSE), c(nrow(positives), nrow(negatives))), "There are", call)
  pairs <- rbind(cbind(positives, is_edge = TRUE), cbind(negatives, is_edge = FALSE))
  is_training <- unlist(lapply(c(nrow(positives), nrow(negatives)), function(n) {
    seq_len(n) <= round(n * 6 / 11)
  }))
  training <- pairs[is_training, ]
  trained <- train_on(list(data = data), training, mean(training$is_edge), settings)
  random <- draw_probes(data, cell_genes(candidates, draw(which(!candidates$is_edge), 5000)))
  c(trained, list(accuracy = test_published(trained, pairs[!is_training, ], random, settings)))
}

# In random order, and each pair either way round.
least_correlated <- function(data, edges, size, block_size = 512) {
  z <- data$recipe$values
  known <- gene_keys(data, c(edges$from, edges$to), c(edges$to, edges$from))
  kept <- NULL
  for (rows in in_blocks(seq_len(ncol(z)), block_size)) {
    columns <- rows[1]:ncol(z)
    strength <- abs(crossprod(z[, rows, drop = FALSE], z[, columns, drop = FALSE]))
    limit <- if (NROW(kept) == size) -min(kept$score) else Inf
    at <- which(strength <= limit, arr.ind = TRUE)
    found <- data.frame(from = rows[at[, 1]], to = columns[at[, 2]], score = -strength[at])
    from <- data$gene[found$from]
    to <- data$gene[found$to]
    is_candidate <- found$from < found$to & from != to & !gene_keys(data, from, to) %in% known
    kept <- best_pairs(bind_pairs(list(kept, found[is_candidate, ])), size)
  }
  kept <- kept[sample.int(nrow(kept)), c("from", "to")]
  is_turned <- stats::runif(nrow(kept)) < 0.5
  kept[is_turned, ] <- kept[is_turned, c("to", "from")]
  kept
}

correlation_strength <- function(data, pairs, threads) {
  abs(mean_products(data$recipe$values, pairs$from, pairs$to, threads))
}

test_published <- function(trained, test, random, settings) {
  strength <- function(pairs) correlation_strength(trained$data, pairs, settings$threads)
  limit <- max(strength(trained$training[!trained$training$is_edge, ]))
  rules <- list(
    rewklr = function(pairs) pair_links(trained, pairs, settings$threads) > 0,
    correlation = function(pairs) strength(pairs) > limit
  )
  do.call(rbind, lapply(names(rules), function(method) {
    called <- rules[[method]](test)
    is_edge <- test$is_edge
    tibble::tibble(
      method = method, tp = sum(called & is_edge), fn = sum(!called & is_edge),
      fp = sum(called & !is_edge), tn = sum(!called & !is_edge),
      ppv = share(is_edge[called]), npv = share(!is_edge[!called]),
      accuracy = share(called == is_edge), random_called = share(rules[[method]](random))
    )
  }))
}

share <- function(is_true) {
  if (length(is_true) == 0) NA_real_ else mean(is_true)
}

#' The tests of the published protocol
#'
#' `classifier_accuracy()` gives the confusion matrix on edges and least correlated pairs that
#' training did not see. `classifier_recall()` gives the share of another network's edges, or of a
#' list of transcription factors, that the classifier finds. Both come with a control, since a
#' classifier that calls every pair an edge has perfect recall.
#'
#' A pair is called an edge when its probability is above `tau`, the share of edges that the model
#' expects. Under the published protocol that is 0.5.
#'
#' @param classifier The result of [edge_classifier()]. `classifier_accuracy()` needs the published
#'   protocol.
#' @param networks A named list of networks, each a data frame with the columns `regulator` and
#'   `target` or a path. Edges that the classifier learned from are left out.
#' @param regulators A named list of gene lists, each text or a path. A gene is found when it takes
#'   part in a sample of `size` random pairs that are called edges.
#' @param size One whole number: the size of that sample.
#' @inheritParams shared_arguments
#' @return `classifier_accuracy()`: a tibble with a row for each `method`, `rewklr` and a threshold
#'   on `correlation` alone. It has the counts `tp`, `fn`, `fp` and `tn`, then `ppv`, `npv`,
#'   `accuracy`, and `random_called`, the share of random non-edges that are called edges.
#'
#'   `classifier_recall()`: a tibble, with a [plot()][classifier_plots], of each `benchmark`, its
#'   `kind`, the `n` edges or genes tested, their `recall`, and the recall by `chance`: that of the
#'   same regulators with random targets, or of the genes that are not listed.
#' @examples
#' study <- simulate_compendium(seed = 1)
#' classifier <- edge_classifier(study$x, study$gold, "published", threads = 2)
#' classifier_accuracy(classifier)
#' classifier_recall(classifier, list(gold = study$gold), list(tfs = c("R1", "R2")), threads = 2)
#' @export
classifier_accuracy <- function(classifier) {
  check_classifier(classifier)
  classifier$accuracy %||% cli::cli_abort(c(
    "This test belongs to the published protocol.",
    i = "{.fn evaluate_classifier} tests the validated one."
  ))
}

#' @rdname classifier_accuracy
#' @export
classifier_recall <- function(classifier, networks = list(), regulators = list(), size = 2000,
                              seed = NULL, threads = available_threads()) {
  call <- rlang::current_env()
  check_classifier(classifier)
  check_count(size)
  threads <- check_threads(threads)
  networks <- as_benchmarks(networks, "networks", call)
  regulators <- as_benchmarks(regulators, "regulators", call)
  if (length(networks) + length(regulators) == 0) {
    cli::cli_abort("Give {.arg networks} or {.arg regulators} to test against.")
  }
  data <- classifier$data
  is_called <- function(pairs) {
    pair_links(classifier, draw_probes(data, pairs), threads) >
      stats::qlogis(classifier$model$fit$tau)
  }
  rows <- with_own_seed(resolve_seed(seed), c(
    Map(function(network, name) {
      network_recall(match_network(network, data, name, call), classifier, is_called)
    }, networks, names(networks)),
    Map(function(ids, name) {
      regulator_recall(gene_numbers(ids, data, name, call), data, is_called, size)
    }, regulators, names(regulators))
  ))
  recall <- cbind(benchmark = names(rows), do.call(rbind, unname(rows)))
  tibble::new_tibble(recall, nrow = nrow(recall), class = "regsets_recall")
}

as_benchmarks <- function(x, arg, call) {
  if (is.null(x)) x <- list()
  if (!rlang::is_bare_list(x)) x <- stats::setNames(list(x), arg)
  if (length(x) > 0 && !rlang::is_named(x)) abort_argument(x, "a named list", arg, call)
  x
}

with_random_targets <- function(from, data) {
  to <- sample.int(length(data$genes) - 1, length(from), replace = TRUE)
  data.frame(from = from, to = to + (to >= from))
}

network_recall <- function(edges, classifier, is_called) {
  data <- classifier$data
  trained <- gene_keys(data, data$gene[classifier$training$from], data$gene[classifier$training$to])
  seen <- c(trained, classifier$regulons$keys)
  edges <- edges[!gene_keys(data, edges$from, edges$to) %in% seen, ]
  data.frame(
    kind = "network", n = nrow(edges), recall = share(is_called(edges)),
    chance = share(is_called(with_random_targets(edges$from, data)))
  )
}

regulator_recall <- function(listed, data, is_called, size) {
  pairs <- with_random_targets(sample.int(length(data$genes), 50 * size, replace = TRUE), data)
  called <- utils::head(pairs[is_called(pairs), ], size)
  is_found <- seq_along(data$genes) %in% c(called$from, called$to)
  data.frame(
    kind = "regulators", n = length(listed), recall = share(is_found[listed]),
    chance = share(is_found[-listed])
  )
}
