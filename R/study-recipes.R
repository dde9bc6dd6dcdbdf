# From each study's public files to its matrix `x`, `regulators`, `gold` and `settings`.
# `files(pattern)` gives the paths whose names match.

build_yeast <- function(files, sheet) {
  x <- join_batches(files, sheet)
  finish_study(x, files("_tf.csv"), read_network(files("network.csv")), "none", "held_out")
}

build_bsubtilis <- function(files, sheet) {
  x <- join_batches(files, sheet)
  gold <- edges_among(read_network(files("gs_regulations")), rownames(x), rownames(x))
  x <- x[rownames(x) %in% c(gold$regulator, gold$target), ]
  finish_study(x, files("_tf.csv"), gold, "zscore", "held_out")
}

build_arabidopsis <- function(files, sheet) {
  names <- read_samples(files("series_names"))
  paths <- files("raw_counts")
  names(paths) <- names$cond_name[match(sub("_.*", "", basename(paths)), names$index_name)]
  counts <- read_expression(paths[sheet$sample])
  lengths <- read_expression(files("gene_length"))[, 1]
  genes <- intersect(rownames(counts), names(lengths))
  x <- per_million(counts[genes, ] / lengths[genes])
  keep_network_genes(finish_study(x, files("_tf.csv"), read_network(files("connectf"))))
}

build_mouse <- function(files, sheet) {
  x <- per_million(join_shared_genes(lapply(files("/GSE"), read_expression)))
  colnames(x) <- sub("[.]raw$", "", colnames(x))
  # The network's symbols are in capitals.
  gold <- read_network(files("network.csv"))
  for (end in c("regulator", "target")) {
    gold[[end]] <- rownames(x)[match(toupper(gold[[end]]), toupper(rownames(x)))]
  }
  keep_network_genes(finish_study(x[, sheet$sample], files("_tf.csv"), gold))
}

build_human <- function(files, sheet) {
  x <- per_million(join_shared_genes(lapply(files("counts.txt"), read_expression)))
  # One name in the network was turned into a date, and matches no gene.
  gold <- withCallingHandlers(
    read_network(files("Regnetwork")),
    regsets_date_ids = function(warning) invokeRestart("muffleWarning")
  )
  finish_study(x, files("_tf.csv"), gold)
}

build_compendium <- function(files, sheet) {
  objects <- new.env()
  for (path in files("[.]rda$")) load(path, objects)
  x <- objects$SC_EXP_DATA
  aliases <- objects$aliases_SC
  ids <- as.character(aliases$geneName_model[match(rownames(x), aliases$geneName_GRN)])
  features <- utils::read.delim(files("SGD_features"), header = FALSE, quote = "")
  # Some genes have since been merged away, and one symbol now stands for another gene.
  today <- features[[4]][match(rownames(x), features[[5]])]
  rownames(x) <- ids
  x <- x[ids %in% features[[4]] & (is.na(today) | today == ids), ]
  gold <- read_network(files("network.csv"))
  gold <- gold[gold$regulator != gold$target, ]
  list(
    x = x, regulators = sort_ids(intersect(gold$regulator, rownames(x))), gold = gold,
    settings = list(normalize = "none")
  )
}

finish_study <- function(x, regulators_path, gold, normalize = "zscore", hold_out = "tail") {
  regulators <- read_gene_list(regulators_path, rownames(x), call = NULL)
  regulators <- sort_ids(intersect(regulators, rownames(x)))
  list(
    x = x, regulators = regulators, gold = edges_among(gold, regulators, rownames(x)),
    settings = list(normalize = normalize, hold_out = hold_out)
  )
}

edges_among <- function(edges, regulators, targets) {
  edges[edges$regulator %in% regulators & edges$target %in% targets, c("regulator", "target")]
}

keep_network_genes <- function(study) {
  study$x <- study$x[rownames(study$x) %in% c(study$regulators, study$gold$target), ]
  study
}

per_million <- function(x) {
  1e6 * prop.table(x, 2)
}

join_shared_genes <- function(tables) {
  genes <- Reduce(intersect, lapply(tables, rownames))
  do.call(cbind, lapply(unname(tables), function(x) x[genes, , drop = FALSE]))
}

# The authors keep each batch as four tables: the two ends of its training and its test pairs.
# The batches of one GEO series are numbered, as in GSE226769_2.
join_batches <- function(files, sheet) {
  join_shared_genes(lapply(split(sheet, sheet$batch), function(rows) {
    pattern <- sub("^(GSE[0-9]+)(.*)", "\\1/.*(source|target)\\2[.]", rows$batch[1])
    x <- join_shared_genes(lapply(files(pattern), read_expression))[, rows$upstream_column]
    colnames(x) <- rows$sample
    x
  }))
}
