# Which column of an expression table holds the ids, and which are samples. Files and data frames
# share these rules.

is_id_name <- function(names) {
  core <- paste0(
    "genes?|ids?|identifier|names?|symbols?|probes?|orf|locus|features?|transcripts?|ensembl|",
    "entrez|hgnc|mgi|ncbi|agi|accession|refseq"
  )
  extra <- "set|tag|tx|ref|external|systematic|tracking|target|stable|row|short|version|x"
  grepl(sprintf("^(%2$s)*(%1$s)(%1$s|%2$s)*$", core, extra), name_key(names), perl = TRUE)
}

matches_any <- function(text, ...) {
  grepl(paste0("^(", paste(c(...), collapse = "|"), ")$"), text, perl = TRUE)
}

is_annotation_name <- function(names) {
  keys <- name_key(names)
  matches <- function(...) matches_any(keys, ...)
  places <- matches(
    "chr(om(osome)?)?(name)?", "seqnames?", "contig", "strand", "width",
    "(gene|transcript|effective|eff|exonic|exon|cds|tx)?(length|len|size)(bp|kb)?"
  )
  # Unless both stand beside a place, "start" and "end" are likelier to be time points.
  limits <- matches("(gene|tx|chr|chrom)?(start|end|stop)(position|pos|bp)?")
  statistics <- matches(
    "basemean", "log2?(fc|foldchange|cpm)", "foldchange", "lfcse", "stat", "(adj)?[pq]val(ue)?",
    "padj", "fdr", "aveexpr", "(row|grand)?(total|sum|mean|average|median)(counts?|reads)?"
  )
  others <- matches(
    "description", "(gene)?(bio)?type", "(percent(age)?)?(gene)?gc(content)?", "tax(on)?id",
    "version", "copies", "gweight", "index", "notes?", "comments?"
  )
  limits <- limits & ((any(places) && sum(limits) > 1) | nchar(keys) > 5)
  places | limits | statistics | others | is_id_name(names)
}

# The value that tools with one file for each sample give, in order of preference.
quantity_names <- c(
  "numreads", "expectedcount", "estcounts", "count", "counts", "rawcount", "rawcounts", "readcount",
  "readcounts", "reads", "tpm", "fpkm", "rpkm", "cpm", "value", "expression"
)

strand_names <- c("unstranded", "forward", "reverse")

find_columns <- function(wanted, names, arg) {
  found <- if (is.numeric(wanted)) match(wanted, seq_along(names)) else match(wanted, names)
  loose <- match(name_key(wanted), name_key(names))
  if (is.character(wanted)) found[is.na(found)] <- loose[is.na(found)]
  if (anyNA(found)) {
    abort_reading(
      "{.arg {arg}} names no column: {.val {some(wanted[is.na(found)])}}.",
      i = "The columns are {.val {some(names, 30)}}."
    )
  }
  found
}

# For each column of `cells`, the share of numbers among the cells that are not missing.
number_share <- function(cells) {
  numbers <- colSums(matrix(looks_like_number(cells), nrow(cells), ncol(cells)))
  numbers / colSums(matrix(!is_missing_text(cells), nrow(cells), ncol(cells)))
}

# `cells` are the first rows, as text. Gives the positions of the `id` column (none if the table
# has no ids), of the `samples`, and of the `others`.
choose_columns <- function(names, cells, options) {
  share <- number_share(cells)
  is_text <- !is.na(share) & share <= 0.5
  is_empty <- !nzchar(names) & colSums(cells != "") == 0
  id <- if (is.null(options$id)) {
    choose_id(names, cells, is_text, is_empty)
  } else {
    find_columns(options$id, names, "id")
  }
  usable <- !is_empty & !seq_along(names) %in% id
  samples <- if (is.null(options$columns)) {
    is_counter <- seq_along(names) == 1 & counts_rows(names[1], cells[, 1])
    choose_samples(names, cells, share, usable & !is_counter, options$genes_in)
  } else {
    find_columns(options$columns, names, "columns")
  }
  others <- setdiff(which(usable), samples)
  if (length(samples) == 1 && is.null(options$columns) && any(is_sample_name(names[others]))) {
    abort_reading(
      "The table is long, with a row for each gene and sample.",
      i = "Give each sample a column, as {.fn tidyr::pivot_wider} does."
    )
  }
  list(id = id, samples = samples, others = others)
}

# As R and pandas write before the first real column.
counts_rows <- function(name, cells) {
  grepl("^(|x|v1|1|unnamed0|no|nr|row)$", name_key(name)) && all(grepl("^[0-9]+$", cells)) &&
    (name_key(name) != "1" || startsWith(name, "..."))
}

choose_id <- function(names, cells, is_text, is_empty) {
  first <- which(!is_empty)[1]
  is_named <- is_id_name(names) | is_sample_name(names)
  is_unnamed_first <- seq_along(names) == first &
    (!nzchar(names) | counts_rows(names[first], cells[, first]))
  is_label <- is_text & !is_annotation_name(names)
  is_first <- seq_along(names) == first
  ranked <- c(
    which(is_first & !any(nzchar(names))),
    which(is_first & is_label & anyDuplicated(cells[, first]) == 0),
    which(is_named), which(is_label), which(is_unnamed_first), which(is_text)
  )
  utils::head(ranked, 1)
}

choose_samples <- function(names, cells, share, usable, genes_in) {
  is_annotation <- if (genes_in == "rows") is_annotation_name(names) else is_time_name(names)
  has_numbers <- usable & (is.na(share) | share > 0.5)
  samples <- which(has_numbers & !is_annotation)
  if (length(samples) == 0) {
    # Such as a table of gene lengths.
    return(if (sum(has_numbers) == 1) which(has_numbers) else integer())
  }
  # A sample that is full of bad cells must get an error, and not pass for an annotation.
  has_errors <- colSums(matrix(startsWith(cells, "#"), nrow(cells), ncol(cells))) > 0
  is_broken <- usable & !is_annotation & (share > 0 | has_errors) & seq_along(names) > samples[1]
  samples <- sort(union(samples, which(is_broken)))
  samples[choose_quantity(name_key(names[samples]))]
}

# Several measures of one sample are not several samples.
choose_quantity <- function(keys) {
  if ("unstranded" %in% keys) {
    return(stats::na.omit(match(c(strand_names, "strandedfirst", "strandedsecond"), keys)))
  }
  quantities <- stats::na.omit(match(quantity_names, keys))
  is_measure <- grepl(paste(c(quantity_names, "coverage"), collapse = "|"), keys)
  if (length(quantities) > 0 && mean(is_measure) > 0.5) {
    quantities[1]
  } else {
    setdiff(seq_along(keys), quantities)
  }
}

is_sample_name <- function(names) {
  matches_any(name_key(names), "sample(s|id|name)?")
}

is_time_name <- function(names) {
  grepl("^(time.*|t|tp|hours?|minutes?|days?)$", name_key(names))
}

# Rows that sum up or describe the samples.
summary_rows <- local({
  sums <- c("Total", "Totals", "Sum", "Mean", "Average", "Median", "Grand Total", "Subtotal")
  sums <- c(sums, "Total Counts", "Total Reads", "Column Sum", "Library Size", "Lib Size")
  sums <- c(sums, "Time", "Timepoint", "Series", "Condition", "Replicate", "Batch", "Eweight")
  sums <- c(sums, paste0(substr(sums, 1, 1), tolower(substring(sums, 2))))
  sums <- c(sums, tolower(sums), toupper(sums))
  unique(c(
    sums, paste0(sums, ":"), chartr(" ", "_", sums), chartr(" ", ".", sums),
    "no_feature", "ambiguous", "too_low_aQual", "not_aligned", "alignment_not_unique",
    "N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"
  ))
})

is_summary_row <- function(ids) {
  ids %in% summary_rows | (!is.na(ids) & startsWith(ids, "__"))
}

# From the `ids` and the `values` (a list of columns, numbers or text) to the matrix.
assemble_matrix <- function(ids, values, options, sep = NA) {
  summaries <- is_summary_row(ids)
  if (any(summaries)) {
    cli::cli_inform(c(i = "Left out summary rows: {toString(ids[summaries])}."))
  }
  is_empty <- function(row) all(is_missing_text(vapply(values, function(x) paste(x[row]), "")))
  # pandas gives the name of the id column a row of its own.
  is_label <- seq_along(ids) == 1 & is_id_name(ids[1])
  unused <- c(which(summaries), Filter(is_empty, which(is_blank(ids) | is_label)))
  if (length(unused) > 0) {
    values <- lapply(values, `[`, -unused)
    ids <- ids[-unused]
  }
  if (length(ids) == 0) abort_reading("It holds no expression rows.")
  is_text <- !vapply(values, is.numeric, NA)
  if (any(is_text)) values[is_text] <- parse_columns(values[is_text], ids, options$decimal, sep)
  # One column of doubles makes unlist() give doubles, with no copy in between.
  values[[1]] <- as.double(values[[1]])
  x <- unlist(values, use.names = FALSE)
  dim(x) <- c(length(ids), length(values))
  dimnames(x) <- list(check_decoded(ids), check_decoded(names(values)))
  x
}

parse_columns <- function(columns, ids, decimal, sep) {
  columns <- lapply(columns, as.character)
  decimal <- decimal %||% guess_decimal(unique(unlist(columns, use.names = FALSE)), sep) %||% "."
  Map(function(text, sample) {
    numbers <- parse_numbers(text, decimal)
    bad <- which(is.nan(numbers))
    if (length(bad) > 0) {
      abort_reading(
        "Gene {.val {ids[bad[1]]}} has {.val {text[bad[1]]}} in sample {.val {sample}}, which is
         not a number.",
        i = "If that column is no sample, list the samples in {.code read_expression(columns)}."
      )
    }
    numbers
  }, columns, names(columns))
}

report_columns <- function(names, chosen) {
  if (length(chosen$others) > 0) {
    cli::cli_inform(c(i = paste(
      if (length(chosen$id) > 0) "Took ids from column {column_labels(names, chosen$id)}.",
      "Left out the columns that are not samples: {some(column_labels(names, chosen$others), 12)}.",
      "See {.arg id} and {.arg columns} of {.fn read_expression}."
    )))
  }
}

column_labels <- function(names, positions) {
  ifelse(nzchar(names[positions]), quoted(names[positions]), positions)
}

frame_to_matrix <- function(x, arg, call) {
  if (any(dim(x) == 0)) {
    return(matrix(0, nrow(x), ncol(x)))
  }
  if (!all(vapply(x, function(column) is.atomic(column) && is.null(dim(column)), NA))) {
    cli::cli_abort("Each column of {.arg {arg}} must be a plain vector.", call = call)
  }
  has_row_names <- is.character(attr(x, "row.names"))
  columns <- c(if (has_row_names) list(rownames(x)), as.list(x))
  top <- seq_len(min(nrow(x), 20))
  cells <- matrix(unlist(lapply(columns, function(column) as.character(column[top]))), length(top))
  cells[is.na(cells)] <- ""
  options <- list(genes_in = "rows", id = if (has_row_names && !is_counted(rownames(x), x)) 1)
  chosen <- choose_columns(names(columns), cells, options)
  if (length(chosen$id) == 0 || length(chosen$samples) == 0) {
    cli::cli_abort(
      "{.arg {arg}} needs gene ids, as row names or in a column, and numeric columns of samples.",
      call = call
    )
  }
  report_columns(names(columns), chosen)
  assemble_matrix(as_text(columns[[chosen$id]]), columns[chosen$samples], options)
}

# Row numbers that became text, beside a column of real ids.
is_counted <- function(row_names, x) {
  all(grepl("^[0-9]+$", row_names)) && any(is_id_name(names(x)))
}
