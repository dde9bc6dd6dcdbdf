#' Write a network for other tools
#'
#' The extension of `path` chooses the kind of file. The file is replaced only once it is complete.
#'
#' | Extension | Holds | For |
#' |---|---|---|
#' | `.graphml` | the graph of [as.igraph()][as.igraph.regsets_fit] | Cytoscape, Gephi, igraph |
#' | `.sif` | its edges, each with a relation such as `specific_positive` | Cytoscape |
#' | `.gmt` | a regulon for each regulator and grade of evidence | GSEA, fgsea |
#' | `.tsv`, `.txt`, `.csv` | a table, in the layout that `format` names | see `format` |
#'
#' GraphML and SIF keep a fit's model nodes. Every file has gene ids exactly as they are, except a
#' plain `.csv`. That is meant for spreadsheets, so text that one would run as a formula, such as
#' `=SUM(1)`, gets a leading apostrophe.
#'
#' @param x The result of [find_sets()], or a data frame of edges with the columns `regulator` and
#'   `target`, such as [rank_edges()] gives.
#' @param path Text: the file to write.
#' @param format The layout of a table. One of:
#'   * `"plain"`: [tidy()] of a fit, or the edges as they are.
#'   * `"genie3"`: `regulatoryGene`, `targetGene` and `weight`, heaviest first.
#'   * `"beeline"`: `Gene1`, `Gene2` and `EdgeWeight`, heaviest first. It is tab-separated even as
#'     `.csv`, as BEELINE's `rankedEdges.csv` is.
#'   * `"decoupler"`: `source`, `target` and `mor`, which is the sign. Edges of unknown or mixed
#'     sign are left out; when `x` has no signs at all, `mor` is 1.
#'
#'   The last three have each edge once, and no room for `evidence`. A fit's weight is the
#'   regulator's share of its set's importance, divided by the set's number.
#' @param evidence `"any"`, or `"specific"` to write only the targets with that evidence.
#' @return `path`, invisibly.
#' @examples
#' study <- simulate_time_course(seed = 1)
#' fit <- find_sets(study$data, study$regulators, study$targets, seed = 1)
#' write_network(fit, tempfile(fileext = ".graphml"))
#'
#' path <- write_network(fit, tempfile(fileext = ".tsv"), "decoupler", evidence = "specific")
#' head(read.delim(path))
#' @export
write_network <- function(x, path, format = c("plain", "genie3", "beeline", "decoupler"),
                          evidence = c("any", "specific")) {
  check_string(path)
  if (is.character(format)) format <- tolower(format)
  format <- rlang::arg_match(format)
  kind <- network_file_kind(path, format)
  x <- keep_evidence(x, rlang::arg_match(evidence))
  call <- environment()
  write_atomically(path, function(file) {
    switch(kind,
      graphml = write_graphml(as.igraph(x), file),
      sif = write_fields(sif_lines(x, call), file),
      gmt = write_fields(gmt_lines(flat_edges(x), call), file),
      write_table(
        tool_table(flat_edges(x), format), file,
        sep = if (kind == "csv" && format != "beeline") "," else "\t",
        for_spreadsheet = kind == "csv" && format == "plain"
      )
    )
  })
}

network_file_kind <- function(path, format, call = caller_env()) {
  kinds <- c(if (format == "plain") c("graphml", "sif", "gmt"), "tsv", "txt", "csv")
  kind <- tolower(tools::file_ext(path))
  if (!kind %in% kinds) {
    cli::cli_abort(c(
      "{.arg path} must end in {.or {.val {paste0('.', kinds)}}}, but is {.file {path}}.",
      i = if (format != "plain") "{.code format = \"{format}\"} is a layout for a table."
    ), call = call)
  }
  kind
}

# Gives a fit or a `regsets_edges` table.
keep_evidence <- function(x, evidence, call = caller_env()) {
  if (inherits(x, "regsets_fit")) {
    check_fit(x, call = call)
    sets <- which(has_evidence(x, x$sets$target, evidence))
    x$members <- x$members[member_rows(x, sets), ]
    x$sets <- x$sets[sets, ]
    return(x)
  }
  if (!is.data.frame(x)) abort_argument(x, "a fit or a data frame of edges", "x", call)
  x <- tibble::new_tibble(as.list(x), nrow = nrow(x), class = "regsets_edges")
  x[c("regulator", "target")] <- edge_ends(x, call)
  if (evidence == "any") {
    return(x)
  }
  check_columns(x, "evidence", call = call)
  x[x$evidence %in% evidence, ]
}

flat_edges <- function(x) {
  if (is.data.frame(x)) x else tidy(x)
}

# igraph would write missing text as "NA", which is also a gene, and a missing integer as a number.
write_graphml <- function(graph, file) {
  blanked <- function(x) {
    if (is.logical(x) && !anyNA(x)) {
      x
    } else if (is.numeric(x) || is.logical(x)) {
      as.double(x)
    } else {
      replace(enc2utf8(as.character(x)), is.na(x), "")
    }
  }
  igraph::vertex_attr(graph) <- lapply(igraph::vertex_attr(graph), blanked)
  igraph::edge_attr(graph) <- lapply(igraph::edge_attr(graph), blanked)
  igraph::write_graph(graph, file, "graphml")
}

write_fields <- function(lines, file) {
  data.table::fwrite(list(enc2utf8(lines)), file, quote = FALSE, col.names = FALSE)
}

# SIF and GMT have no quoting.
check_unbroken <- function(ids, call) {
  broken <- unique(ids[grepl("[\t\r\n]", ids)])
  if (length(broken) > 0) {
    cli::cli_abort(
      "This kind of file cannot hold the tab or line break in {.val {some(broken)}}.",
      call = call
    )
  }
}

sif_lines <- function(x, call) {
  graph <- as.igraph(x)
  names <- igraph::vertex_attr(graph, "name")
  check_unbroken(names, call)
  ends <- igraph::as_edgelist(graph, names = FALSE)
  edges <- igraph::edge_attr(graph)
  relation <- rep("regulates", nrow(ends))
  relation[edges[["sign"]] %in% 1] <- "positive"
  relation[edges[["sign"]] %in% -1] <- "negative"
  if (!is.data.frame(x)) relation[igraph::V(graph)$type[ends[, 1]]] <- "predicts"
  if (!is.null(edges[["evidence"]])) relation <- sprintf("%s_%s", edges[["evidence"]], relation)
  paste(names[ends[, 1]], relation, names[ends[, 2]], sep = "\t")
}

# Regulons need distinct names, so the one with weaker evidence says so in its name.
gmt_lines <- function(edges, call) {
  check_unbroken(c(edges$regulator, edges$target), call)
  grade <- as.character(edges[["evidence"]] %||% rep("na", nrow(edges)))
  name <- paste0(edges$regulator, ifelse(grade %in% "profile", " (profile)", ""))
  first <- match(sort_ids(unique(name)), name)
  targets <- vapply(split(edges$target, factor(name, name[first])), function(ids) {
    paste(sort_ids(unique(ids)), collapse = "\t")
  }, "")
  paste(name[first], grade[first], targets, sep = "\t")
}

tool_table <- function(edges, format) {
  if (format == "plain") {
    return(edges)
  }
  weight <- edge_weights(edges)
  rows <- order(-weight)
  rows <- rows[!duplicated(data.table::as.data.table(edges[rows, c("regulator", "target")]))]
  table <- tibble::tibble(edges[rows, c("regulator", "target")], weight = weight[rows])
  if (format == "genie3") {
    return(stats::setNames(table, c("regulatoryGene", "targetGene", "weight")))
  }
  if (format == "beeline") {
    return(stats::setNames(table, c("Gene1", "Gene2", "EdgeWeight")))
  }
  table[[3]] <- if (is.null(edges[["sign"]])) rep(1, length(rows)) else edges$sign[rows]
  is_signed <- table[[3]] %in% c(-1, 1)
  leave_out("edge", paste(table[[1]], table[[2]], sep = " -> ")[!is_signed], "no one sign")
  stats::setNames(table[is_signed, ], c("source", "target", "mor"))
}

edge_weights <- function(edges) {
  scores <- intersect(c("weight", "probability", "score", "importance"), names(edges))
  if (length(scores) == 0) {
    return(rep(1, nrow(edges)))
  }
  if (scores[1] != "importance" || is.null(edges[["set"]])) {
    return(edges[[scores[1]]])
  }
  # A custom learner's importances may be negative, or all zero.
  importance <- pmax(edges$importance, 1e-300)
  importance / stats::ave(importance, as_levels(edges$target, edges$set), FUN = sum) / edges$set
}

write_table <- function(table, file, sep = ",", for_spreadsheet = TRUE) {
  table <- lapply(table, function(column) {
    if (is.list(column)) column <- vapply(column, paste, "", collapse = "; ")
    if (!is.character(column) && !is.factor(column)) {
      return(column)
    }
    column <- enc2utf8(as.character(column))
    if (for_spreadsheet) sub("^([-=+@\t\r])", "'\\1", column) else column
  })
  data.table::fwrite(table, file, sep = sep)
}
