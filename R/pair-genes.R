# Expression and a network, made ready for classifying pairs. Rows are probes, and most often each
# gene has just one. Edges join genes; features belong to pairs of probes.

prepare_genes <- function(x, protocol, genes, assay, call) {
  x <- number_samples(x)
  if (is.null(genes) && is.matrix(x) && anyDuplicated(rownames(x))) {
    genes <- rownames(x)
    rownames(x) <- make.unique(genes)
  }
  is_prepared <- inherits(x, "regsets_data")
  raw <- if (is_prepared) expression_of(x) else as_expression_matrix(x, assay, call = call)
  raw <- as.matrix(raw)
  if (ncol(raw) < 8) {
    cli::cli_abort("{.arg x} has {ncol(raw)} sample{?s}; moments need at least 8.", call = call)
  }
  gene_of <- probe_genes(genes, rownames(raw), call)
  # Normalising would make a constant gene vary with its samples' depth.
  constant <- rownames(raw)[rowSums(raw != raw[, 1]) == 0]
  values <- if (protocol == "published") {
    normalize_arrays(raw)
  } else if (is_prepared) {
    raw
  } else {
    expression_of(steady_state(
      if (is.character(x)) raw else x,
      series = NULL, condition = NULL, batch = NULL, hold_out = "none", assay = assay
    ))
  }
  scaled <- scale_genes(values)
  constant <- union(constant, rownames(values)[scaled$is_constant])
  leave_out("gene", constant, "constant")
  probes <- sort_ids(setdiff(rownames(values), constant))
  if (length(probes) < 3) cli::cli_abort("Under three genes of {.arg x} vary.", call = call)
  rows <- match(probes, rownames(values))
  z <- unname(scaled$values[rows, , drop = FALSE])
  names <- sort_ids(unique(gene_of[probes]))
  list(
    probes = probes, genes = unname(names), gene = match(gene_of[probes], names),
    has_probes = !is.null(genes), samples = colnames(values),
    left_out = setdiff(rownames(raw), probes), spread = unname(scaled$spread[rows]),
    recipe = feature_recipe(z, scaled$centre[rows], scaled$spread[rows], protocol),
    profiles = if (protocol == "validated") balanced_profiles(z)
  )
}

# The gene of each probe, named by probe. A probe with no known gene stands for itself.
probe_genes <- function(genes, probes, call) {
  if (is.null(genes)) {
    return(stats::setNames(probes, probes))
  }
  if (!is.character(genes) && !is.factor(genes)) {
    abort_argument(genes, "text, with the gene of each row of `x`", "genes", call)
  }
  listed <- names(genes) %||% if (length(genes) == length(probes)) probes
  if (!any(probes %in% listed) || anyDuplicated(listed)) {
    cli::cli_abort(
      "{.arg genes} needs one gene for each row of {.arg x}, in order or named by row.",
      call = call
    )
  }
  genes <- as_text(genes)[match(probes, listed)]
  stats::setNames(ifelse(is.na(genes) | !nzchar(genes), probes, genes), probes)
}

# The distinct edges between two different genes of `data`, as the numbers `from` and `to`.
match_network <- function(network, data, arg, call) {
  network <- as_gold(network, call, arg)
  keys <- pair_keys(network, data$genes, data$genes)
  if (all(is.na(keys))) {
    absent <- setdiff(c(network$regulator, network$target), data$genes)
    causes <- if (any(absent %in% data$samples)) {
      "Its genes are columns of `x`, but genes must be in rows."
    } else if (length(absent) > 0) {
      unmatched_causes(absent, data$genes, NULL)
    }
    cli::cli_abort(
      c("No edge of {.arg {arg}} joins two genes of the data.", i = if (length(causes)) "{causes}"),
      call = call
    )
  }
  if (anyNA(keys)) {
    cli::cli_inform(c("!" = "{with_commas(sum(is.na(keys)))} of {counted(keys, 'edge')} in
                             {.arg {arg}} do not join two different genes of the data."))
  }
  keys <- sort(unique(keys)) - 1
  n <- length(data$genes)
  data.frame(from = as.integer(keys %/% n + 1), to = as.integer(keys %% n + 1))
}

gene_keys <- function(data, from, to) {
  (from - 1) * length(data$genes) + to
}

gene_numbers <- function(ids, data, arg, call) {
  if (is.null(ids)) {
    return(seq_along(data$genes))
  }
  sort(match(resolve_genes(ids, data["genes"], arg, call), data$genes))
}

# `is_edge` has the network's regulators in rows and the targets in columns, and NA for a gene with
# itself. A pair is known by its cell in this matrix.
candidate_pairs <- function(edges, targets) {
  edges <- edges[edges$to %in% targets, ]
  regulators <- unique(edges$from)
  is_edge <- matrix(FALSE, length(regulators), length(targets))
  is_edge[cbind(match(edges$from, regulators), match(edges$to, targets))] <- TRUE
  is_edge[cbind(seq_along(regulators), match(regulators, targets))] <- NA
  list(regulators = regulators, targets = targets, is_edge = is_edge)
}

cell_genes <- function(candidates, cells) {
  at <- arrayInd(cells, dim(candidates$is_edge))
  data.frame(from = candidates$regulators[at[, 1]], to = candidates$targets[at[, 2]])
}

# Takes pairs of genes to pairs of probes, with a random probe for each gene.
draw_probes <- function(data, pairs) {
  by_gene <- order(data$gene)
  counts <- tabulate(data$gene)
  before <- cumsum(counts) - counts
  pick <- function(gene) by_gene[before[gene] + ceiling(stats::runif(length(gene)) * counts[gene])]
  data.frame(from = pick(pairs$from), to = pick(pairs$to))
}
