#' Score gene pairs with an edge classifier
#'
#' Scores the listed `pairs`, or else every ordered pair, a block at a time. A gene is never paired
#' with itself. The result goes into [score_edges()] like any edge table, though a score on the
#' network that the classifier learned from is optimistic.
#'
#' @param object The result of [edge_classifier()].
#' @param pairs A data frame with the columns `regulator` and `target`, a path for [read_network()],
#'   or `NULL` for all pairs. It may name genes or probes; a gene stands for each of its probes.
#'   Pairs that cannot be scored are reported and left out.
#' @param top One whole number, or `Inf`: how many of all pairs to keep.
#' @param regulators,targets Text: the genes that all pairs are made of, or `NULL` for every gene.
#'   The probability takes the first gene to be a regulator, so give `regulators` when you know
#'   them.
#' @param file Text: a path to which all pairs are also written, in no particular order. It is CSV
#'   if it ends in `.csv` and otherwise TSV, compressed if it ends in `.gz`. The file appears, or
#'   replaces an older one, only once it is whole.
#' @param type `"edge"`, or `"direction"`, which needs `pairs`. See [evaluate_direction()] for how
#'   far to trust it.
#' @param threads One whole number: how many threads to use. Matrix products use those of R's BLAS.
#' @param BPPARAM `NULL`, or a BiocParallel back-end over which to spread all pairs, as in
#'   [find_sets()].
#' @param ... Not used.
#' @return A tibble of `regulator`, `target` and `probability`: in the order of `pairs`, or best
#'   first. For probes it also has `regulator_probe` and `target_probe`. For `"direction"`,
#'   `probability` gives way to `forward`, `reverse` and `none`, which sum to 1.
#' @examples
#' study <- simulate_compendium(seed = 1)
#' classifier <- edge_classifier(study$x, study$gold, landmarks = 100, threads = 2)
#' predict(classifier, regulators = c("R1", "R2"), top = 3, threads = 2)
#' predict(classifier, head(study$gold, 3), type = "direction", threads = 2)
#' @export
predict.regsets_classifier <- function(object, pairs = NULL, top = 10000, regulators = NULL,
                                       targets = NULL, file = NULL, type = "edge",
                                       threads = available_threads(),
                                       BPPARAM = NULL, ...) { # nolint: object_name_linter.
  call <- rlang::current_env()
  rlang::check_dots_empty()
  check_choice(type, c("edge", "direction"))
  threads <- check_threads(threads)
  workers <- new_workers(threads, BPPARAM)
  data <- object$data
  if (!is.null(pairs)) {
    if (!missing(top) || !is.null(c(regulators, targets, file)) || !is.null(BPPARAM)) {
      cli::cli_abort("{.arg pairs} cannot go with {.or {.arg {c('top', 'regulators', 'targets',
                      'file', 'BPPARAM')}}}, which are for all pairs.")
    }
    pairs <- match_pairs(as_pairs(pairs, call), data, call)
    if (type == "direction") {
      return(name_pairs(data, pairs, direction_probabilities(object, pairs, threads)))
    }
    pairs$score <- pair_links(object, pairs, threads)
    return(name_pairs(data, pairs))
  }
  if (type == "direction") cli::cli_abort("Direction needs {.arg pairs}.")
  if (!identical(top, Inf)) check_count(top)
  genes <- list(
    regulators = gene_numbers(regulators, data, "regulators", call),
    targets = gene_numbers(targets, data, "targets", call)
  )
  blocks <- pair_blocks(which(data$gene %in% genes$regulators), which(data$gene %in% genes$targets))
  best <- NULL
  score <- function(path) best <<- score_blocks(object, blocks, top, path, threads, workers)
  if (is.null(file)) score(NULL) else write_atomically(file, score)
  structure(name_pairs(data, best), candidates = lapply(genes, function(i) data$genes[i]))
}

# Gives a row for each pair of probes that the listed pairs stand for.
match_pairs <- function(pairs, data, call) {
  choices <- c(split(seq_along(data$probes), data$gene), as.list(seq_along(data$probes)))
  from <- unname(choices)[match(pairs$regulator, c(data$genes, data$probes))]
  to <- unname(choices)[match(pairs$target, c(data$genes, data$probes))]
  row <- rep(seq_along(from), lengths(from) * lengths(to))
  found <- data.frame(
    from = as.integer(rep(unlist(from), rep(lengths(to), lengths(from)))),
    to = as.integer(unlist(rep(to, lengths(from))))
  )
  is_usable <- data$gene[found$from] != data$gene[found$to]
  lost <- which(tabulate(row[is_usable], length(from)) == 0)
  if (length(lost) > 0) {
    listed <- paste(pairs$regulator[lost], "->", pairs$target[lost])
    if (!any(is_usable)) {
      cli::cli_abort(
        "None of the {.arg pairs} joins two different genes of the classifier:
         {.val {some(listed)}}.",
        call = call
      )
    }
    leave_out("pair", listed, "not two different genes of the classifier")
  }
  found[is_usable, ]
}

name_pairs <- function(data, pairs, scores = list(probability = stats::plogis(pairs$score))) {
  genes <- data$genes[data$gene]
  edge_table(c(
    list(regulator = genes[pairs$from], target = genes[pairs$to]), scores,
    if (data$has_probes) {
      list(regulator_probe = data$probes[pairs$from], target_probe = data$probes[pairs$to])
    }
  ))
}

# P(a -> b) is P(a is the regulator of the two) times P(edge, given that it is).
direction_probabilities <- function(classifier, pairs, threads) {
  both_ways <- function(model) matrix(pair_links(classifier, pairs, threads, TRUE, model), ncol = 2)
  edge <- both_ways(classifier$model)
  role <- both_ways(classifier$roles)
  lead <- (role[, 1] - role[, 2]) / 2
  forward <- stats::plogis(lead) * stats::plogis(edge[, 1])
  reverse <- stats::plogis(-lead) * stats::plogis(edge[, 2])
  list(forward = forward, reverse = reverse, none = pmax(1 - (forward + reverse), 0))
}

in_blocks <- function(items, size) {
  unname(split(items, ceiling(seq_along(items) / size)))
}

# Independent blocks that cover each ordered pair once. A pair's moments are also its reverse's, so
# where both are wanted, the earlier block scores them `two_way`.
pair_blocks <- function(regulators, targets, size = min(256, ceiling(4e6 / length(targets)))) {
  mutual <- intersect(regulators, targets)
  c(
    lapply(in_blocks(mutual, size), function(block) {
      one_way <- c(block, setdiff(targets, mutual))
      list(regulators = block, one_way = one_way, two_way = mutual[mutual > max(block)])
    }),
    lapply(in_blocks(setdiff(regulators, mutual), size), function(block) {
      list(regulators = block, one_way = targets, two_way = integer())
    })
  )
}

score_block <- function(shared, block, threads, progress) {
  classifier <- shared$classifier
  gene <- classifier$data$gene
  with_partners <- function(partners, both_ways) {
    from <- rep.int(block$regulators, length(partners))
    to <- rep(partners, each = length(block$regulators))
    differ <- which(gene[from] != gene[to])
    pairs <- list(from = from[differ], to = to[differ])
    score <- pair_links(classifier, pairs, threads, both_ways)
    if (both_ways) pairs <- list(from = c(pairs$from, pairs$to), to = c(pairs$to, pairs$from))
    c(pairs, list(score = score))
  }
  scored <- list(with_partners(block$one_way, FALSE), with_partners(block$two_way, TRUE))
  best_rows(bind_pairs(scored), shared$top)
}

score_blocks <- function(classifier, blocks, top, path, threads, workers = new_workers(threads)) {
  sizes <- vapply(blocks, function(block) {
    length(block$regulators) * (length(block$one_way) + 2 * length(block$two_way))
  }, 0)
  data <- classifier$data
  needed <- list(data = data, regulons = classifier$regulons, model = classifier$model)
  job <- list(
    label = "Scoring pairs", sizes = sizes, work = score_block, input = function(i) blocks[[i]],
    shared = list(classifier = needed, top = if (is.null(path)) top else Inf), noun = "regulator",
    genes = function(i) unique(data$genes[data$gene[unlist(lapply(blocks[i], `[[`, "regulators"))]])
  )
  best <- best_keeper(top)
  has_header <- FALSE
  run_chunks(job, workers, function(i, scored) {
    if (!is.null(path)) {
      data.table::fwrite(
        name_pairs(data, scored), path,
        sep = if (grepl("[.]csv([.]gz)?$", path, ignore.case = TRUE)) "," else "\t",
        append = has_header, nThread = threads, showProgress = FALSE
      )
      has_header <<- TRUE
    }
    best$add(scored)
  })
  best$take()
}
