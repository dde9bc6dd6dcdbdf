#' Score ranked edges against a known network
#'
#' The candidate pairs are every regulator with every target, but no gene with itself. A candidate
#' is an edge if `gold` lists it, and otherwise a non-edge. Pairs with the same score enter the
#' ranking together, so the order of rows never matters.
#'
#' @param edges A data frame with the columns `regulator`, `target`, and `weight` or `probability`,
#'   where higher means more likely. A pair that is listed twice keeps its higher score.
#' @param gold The known network: a data frame with the columns `regulator` and `target`, or a path
#'   for [read_network()].
#' @param regulators,targets Text: the genes that were candidates. `NULL` takes those of `edges`, or
#'   for the best pairs of an [edge_classifier()], all that it scored. Give them for any other
#'   ranking that was cut short, or the edges of genes that fell off it will not count as missed.
#' @param unlisted What becomes of candidates that `edges` does not list. `"last"` ties them below
#'   all others, as suits a ranking that was cut short. `"ignore"` leaves them out, as suits a
#'   sample of pairs.
#' @return A tibble with one row: `auroc`, `aupr` (average precision), `prevalence` (the share of
#'   edges, which is the `aupr` of a useless ranking), and the counts `n_pairs` and `n_edges`.
#' @examples
#' edges <- data.frame(
#'   regulator = c("a", "a", "b", "b"), target = c("x", "y", "x", "y"), weight = c(4, 3, 2, 1)
#' )
#' score_edges(edges, gold = data.frame(regulator = c("a", "b"), target = "x"))
#' @export
score_edges <- function(edges, gold, regulators = NULL, targets = NULL, unlisted = "last") {
  call <- rlang::current_env()
  check_choice(unlisted, c("last", "ignore"))
  listed <- pair_ids(edges, "edges", call)
  score <- edge_scores(edges, call)
  gold <- as_gold(gold, call)
  stated <- attr(edges, "candidates")
  regulators <- regulators %||% stated$regulators
  targets <- targets %||% stated$targets
  is_stated <- !is.null(regulators) && !is.null(targets)
  genes <- c(unique(listed$regulator), unique(listed$target))
  regulators <- as_gene_list(regulators %||% unique(listed$regulator), genes, "regulators", call)
  targets <- as_gene_list(targets %||% unique(listed$target), genes, "targets", call)

  best_first <- order(score, decreasing = TRUE)
  key <- pair_keys(listed, regulators, targets)[best_first]
  is_kept <- !is.na(key) & !duplicated(key)
  known <- stats::na.omit(unique(pair_keys(gold, regulators, targets)))
  is_edge <- key[is_kept] %in% known
  left <- c(pairs = 0, edges = 0)
  if (unlisted == "last") {
    left[] <- c(count_pairs(regulators, targets) - length(is_edge), length(known) - sum(is_edge))
  }
  totals <- c(pairs = length(is_edge), edges = sum(is_edge)) + left
  check_both_classes(totals, listed, gold, call)
  if (left[["pairs"]] > 0 && !is_stated) {
    cli::cli_inform(c(
      i = "{.arg edges} lists {length(is_edge)} of the {totals[['pairs']]} pairs of its regulators
           and targets. The rest tie for last place.",
      i = "If other genes were candidates too, give {.arg regulators} and {.arg targets}."
    ))
  }
  areas <- ranking_areas(score[best_first][is_kept], is_edge, left)
  tibble::tibble(
    auroc = areas[["auroc"]], aupr = areas[["aupr"]],
    prevalence = totals[["edges"]] / totals[["pairs"]],
    n_pairs = totals[["pairs"]], n_edges = totals[["edges"]]
  )
}

as_gold <- function(gold, call, arg = "gold") {
  pair_ids(if (rlang::is_string(gold)) read_network(gold) else gold, arg, call)
}

pair_ids <- function(pairs, arg, call) {
  check_columns(pairs, c("regulator", "target"), arg, call)
  if (nrow(pairs) == 0) cli::cli_abort("{.arg {arg}} has no rows.", call = call)
  lapply(c(regulator = "regulator", target = "target"), function(column) {
    ids <- pairs[[column]]
    if (!is.atomic(ids)) abort_argument(ids, "gene ids", paste0(arg, "$", column), call)
    if (anyNA(ids)) {
      cli::cli_abort("{.arg {arg}} has no {column} in row {which(is.na(ids))[1]}.", call = call)
    }
    distinct <- unique(ids)
    as_text(distinct)[match(ids, distinct)]
  })
}

edge_scores <- function(edges, call) {
  column <- intersect(c("weight", "probability"), names(edges))[1]
  if (is.na(column)) {
    cli::cli_abort(c(
      "{.arg edges} needs a column {.val weight} or {.val probability}.",
      i = "Its columns are {.val {names(edges)}}."
    ), call = call)
  }
  score <- edges[[column]]
  if (!is.numeric(score)) abort_argument(score, "numbers", paste0("edges$", column), call)
  if (anyNA(score)) {
    cli::cli_abort("{.arg edges} has no {column} in row {which(is.na(score))[1]}.", call = call)
  }
  score
}

# One number for each pair, or NA if it is no candidate.
pair_keys <- function(pairs, regulators, targets) {
  key <- (match(pairs$regulator, regulators) - 1) * length(targets) + match(pairs$target, targets)
  replace(key, pairs$regulator == pairs$target, NA)
}

count_pairs <- function(regulators, targets) {
  as.numeric(length(regulators)) * length(targets) - sum(regulators %in% targets)
}

check_both_classes <- function(totals, listed, gold, call) {
  if (totals[["edges"]] == 0) {
    cli::cli_abort(c(
      "No edge of {.arg gold} is among the candidate pairs.",
      i = "{.arg edges} has pairs such as {.val {listed$regulator[1]}} to {.val {listed$target[1]}},
           and {.arg gold} such as {.val {gold$regulator[1]}} to {.val {gold$target[1]}}."
    ), call = call)
  }
  if (totals[["edges"]] == totals[["pairs"]]) {
    cli::cli_abort("Every candidate pair is in {.arg gold}, so no ranking is wrong.", call = call)
  }
}

# `left` counts further pairs, and the edges among them, that tie below every score.
ranking_areas <- function(score, is_edge, left = c(pairs = 0, edges = 0)) {
  best_first <- order(score, decreasing = TRUE)
  score <- score[best_first]
  tie_ends <- which(c(score[-1] != score[-length(score)], length(score) > 0))
  called <- c(tie_ends, length(score) + left[["pairs"]])
  true <- c(cumsum(is_edge[best_first])[tie_ends], sum(is_edge) + left[["edges"]])
  false <- called - true
  new_true <- diff(c(0, true))
  c(
    auroc = sum(diff(c(0, false)) * (true - new_true / 2)) / (max(true) * max(false)),
    aupr = sum(new_true * true / called) / max(true)
  )
}
