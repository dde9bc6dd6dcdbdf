#' @importFrom igraph as.igraph
#' @export
igraph::as.igraph

#' Graphs of regulator sets and of edge tables
#'
#' A fit becomes a directed bipartite graph, in which each set is a model vertex between its
#' regulators and its target. A gene has one vertex, even when it is both regulator and target. A
#' table of edges has no models, so it becomes an ordinary directed graph of genes.
#'
#' @param x The result of [find_sets()], or a table of edges such as [rank_edges()] and
#'   [read_network()] give.
#' @param targets Gene ids as text, the path of a list of them, or `NULL` for every target with a
#'   set.
#' @param ... Not used.
#' @return An igraph object. For a fit, its vertices have
#'   * `name` (a gene's id, or `"<target>:set<number>"`) and `type` (`TRUE` for a model);
#'   * `role`: `"regulator"`, `"target"`, `"both"` or `"model"`;
#'   * `evidence`, for targets and models;
#'   * for models, their `target`, `set` and `rmse`, and `shared`, their id in [shared_sets()].
#'
#'   Its edges have `evidence` and, from a regulator, `importance` and `sign`. For a table, the
#'   other columns become attributes of the edges.
#' @examples
#' study <- simulate_time_course(seed = 1)
#' fit <- find_sets(study$data, study$regulators, study$targets, seed = 1)
#' as.igraph(fit)
#' as.igraph(study$gold)
#' @export
as.igraph.regsets_fit <- function(x, targets = NULL, ...) {
  rlang::check_dots_empty()
  check_fit(x)
  chosen <- sets_of(x, targets_with_sets(x, targets))
  sets <- x$sets[chosen, ]
  evidence <- evidence_of(x, sets$target)
  members <- x$members[member_rows(x, chosen), ]
  owner <- rep(seq_along(chosen), sets$size)

  genes <- sort_ids(unique(c(members$regulator, sets$target)))
  role <- (genes %in% members$regulator) + 2 * (genes %in% sets$target)
  model <- length(genes) + seq_along(chosen)
  of_model <- c(rep(NA_integer_, length(genes)), seq_along(chosen))
  of_member <- c(seq_along(owner), rep(NA_integer_, length(chosen)))
  new_graph(
    from = c(match(members$regulator, genes), model),
    to = c(model[owner], match(sets$target, genes)),
    vertices = list(
      name = make.unique(c(genes, sprintf("%s:set%d", sets$target, sets$set))),
      type = !is.na(of_model),
      role = c(c("regulator", "target", "both")[role], rep("model", length(chosen))),
      evidence = c(evidence[match(genes, sets$target)], evidence),
      target = sets$target[of_model], set = sets$set[of_model], rmse = sets$rmse[of_model],
      shared = shared_ids(x)[chosen][of_model]
    ),
    edges = list(
      evidence = c(evidence[owner], evidence),
      importance = members$importance[of_member], sign = members$sign[of_member]
    )
  )
}

#' @rdname as.igraph.regsets_fit
#' @export
as.igraph.regsets_edges <- function(x, ...) {
  rlang::check_dots_empty()
  ends <- edge_ends(x)
  genes <- sort_ids(unique(c(ends$regulator, ends$target)))
  new_graph(
    match(ends$regulator, genes), match(ends$target, genes),
    vertices = list(name = genes), edges = as.list(x)[setdiff(names(x), names(ends))]
  )
}

edge_ends <- function(x, call = caller_env()) {
  check_columns(x, c("regulator", "target"), call = call)
  ends <- lapply(x[c("regulator", "target")], function(ids) enc2utf8(as.character(ids)))
  gaps <- which(is.na(ends$regulator) | is.na(ends$target))
  if (length(gaps) > 0) {
    cli::cli_abort("{.arg x} lacks a regulator or a target in row {gaps[1]}.", call = call)
  }
  ends
}

new_graph <- function(from, to, vertices, edges) {
  graph <- igraph::make_empty_graph(length(vertices$name))
  graph <- igraph::add_edges(graph, as.vector(rbind(from, to)))
  igraph::vertex_attr(graph) <- vertices
  if (length(edges) > 0) igraph::edge_attr(graph) <- edges
  graph
}

#' Sets that serve more than one target
#'
#' Finds the sets that have exactly the same regulators for two or more targets. An ordinary network
#' of edges cannot show these.
#'
#' @param fit The result of [find_sets()].
#' @return A tibble with a row for each shared set and each of its targets, the most widely shared
#'   first: `shared` (a number for the set), `regulators` (a list), `size`, `n_targets`, and the
#'   `target` with its `evidence`, its own number for the `set`, and the `rmse`.
#' @examples
#' study <- simulate_time_course(regulators = 12, seed = 1)
#' shared_sets(find_sets(study$data, study$regulators, study$targets, seed = 1))
#' @export
shared_sets <- function(fit) {
  check_fit(fit)
  shared <- shared_ids(fit)
  rows <- order(shared, na.last = NA)
  sets <- fit$sets[rows, ]
  tibble::tibble(
    shared = shared[rows], regulators = lapply(set_members(fit)[rows], sort_ids), size = sets$size,
    n_targets = tabulate(shared)[shared], target = sets$target,
    evidence = evidence_of(fit, sets$target), set = sets$set, rmse = sets$rmse
  )
}

# For each row of `fit$sets`, its number among the shared sets, or NA.
shared_ids <- function(fit) {
  owner <- rep(seq_len(nrow(fit$sets)), fit$sets$size)
  column <- match(fit$members$regulator, fit$regulators)
  group <- as_levels(vapply(split(column[order(owner, column)], owner), paste, "", collapse = " "))
  counts <- tabulate(group)
  match(group, order(-counts)[seq_len(sum(counts > 1))])
}
