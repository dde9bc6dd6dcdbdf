# Which columns of a table hold a network's edges.

has_role <- function(names, roles) {
  suffix <- "(genes?)?(s|list|names?|ids?|symbols?|locus|orf|entrez(id)?|ensembl(id)?)?"
  prefix <- "(name|symbol|(uniprot|ncbigene|gene)?id)?"
  matches_any(name_key(names), paste0(prefix, roles, suffix))
}

is_regulator_name <- function(names) {
  has_role(names, c(
    "regulator", "regulatory", "tf", "transcriptionfactor", "factor", "source", "from", "regulon"
  ))
}

is_target_name <- function(names) {
  has_role(names, c("target", "regulated", "tg", "to", "gene"))
}

# Gene1 and Gene2 are a header in BEELINE's files, and the first edge in a made-up network.
is_numbered_header <- function(cells) {
  first <- paste(name_key(utils::head(cells[1, ], 2)), collapse = " ")
  grepl("^(gene|node|protein)(1 \\1[2]|a \\1b)$", first, perl = TRUE) &&
    mean(grepl("^(gene|node|protein)", name_key(utils::head(cells[-1, 1], 100)))) < 0.5
}

edges_from_list <- function(table, wanted, say_no_header) {
  cells <- table$body$cells
  if (nrow(cells) == 0) abort_reading("It holds no edges.")
  names <- table$names %||% character(ncol(cells))
  given <- Map(function(x, arg) if (!is.null(x)) find_columns(x, names, arg), wanted, names(wanted))
  ends <- choose_ends(names, cells, given)
  short <- which(table$body$width < max(ends) & !any(is_list_name(names[ends])))[1]
  if (!is.na(short)) abort_ragged(table$body$line[short], table$body$width[short], max(ends))
  is_stranger <- !any(cells[1, ends] %in% cells[-1, ends])
  if (is.null(table$names) && say_no_header && is_stranger) {
    cli::cli_inform(c(i = "Took {.val {cells[1, ends]}} for an edge: see {.arg header}."))
  }
  body <- grid_rows(table$body, has_both_ends(cells[, ends[1]], cells[, ends[2]]))
  edges <- c(
    list(regulator = body$cells[, ends[1]], target = body$cells[, ends[2]]),
    edge_attributes(names, body, ends, given$sign)
  )
  is_edge <- edges$is_edge %||% TRUE
  if (!all(is_edge)) cli::cli_inform(c(i = "Left out {sum(!is_edge)} row{?s} marked as no edge."))
  edges$is_edge <- NULL
  edges <- lapply(edges, `[`, is_edge)
  unfold_lists(unfold_lists(edges, "regulator", names[ends[1]]), "target", names[ends[2]])
}

choose_ends <- function(names, cells, given) {
  used <- which(colSums(cells != "") > 0)
  open <- setdiff(used, unlist(given))
  regulators <- given$regulator %||% open[is_regulator_name(names[open])]
  targets <- given$target %||% open[is_target_name(names[open])]
  if (length(regulators) > 0 && length(targets) > 0) {
    return(choose_named_ends(names, cells, regulators, targets))
  }
  free <- id_columns(names, cells, setdiff(open, c(regulators, targets)))
  ends <- if (length(targets) > 0) c(free[1], targets[1]) else c(utils::head(regulators, 1), free)
  ends <- ends[1:2]
  if (anyNA(ends)) abort_reading("It needs a column of regulators and a column of targets.")
  is_plain <- if (any(nzchar(names))) length(used) == 2 else identical(ends, used[1:2])
  if (!is_plain || all(nzchar(names[ends]))) report_ends(names, ends)
  ends
}

# Prefers columns that are named for their role and have no gaps, and ids of one kind.
choose_named_ends <- function(names, cells, regulators, targets) {
  pairs <- expand.grid(regulator = regulators, target = targets)
  keys <- name_key(names)
  kind <- sub(".*?(name|symbol|id|locus|orf|$).*", "\\1", keys, perl = TRUE)
  is_vague <- keys %in% c("source", "gene")
  has_gaps <- colSums(cells == "") > 0
  both <- function(trait) trait[pairs$regulator] + trait[pairs$target]
  is_unlike <- kind[pairs$regulator] != kind[pairs$target]
  best <- order(is_unlike, both(has_gaps), both(is_vague))[1]
  ends <- c(pairs$regulator[best], pairs$target[best])
  if (nrow(pairs) > 1) report_ends(names, ends)
  ends
}

report_ends <- function(names, ends) {
  cli::cli_inform(c(
    i = "Took regulators from column {column_labels(names, ends[1])} and targets from column
         {column_labels(names, ends[2])}: see {.arg regulator} and {.arg target}."
  ))
}

# Columns of words come before columns of numbers, and a column of relations is never ids.
id_columns <- function(names, cells, columns) {
  top <- utils::head(cells, 100)[, columns, drop = FALSE]
  relation <- "^(pp|pd|regulates|binds|(activat|repress|inhibit)(es|s|ion|or)|unknown|[-+>|]+)$"
  is_relation <- colSums(!matrix(grepl(relation, tolower(top)), nrow(top))) == 0
  is_number <- number_share(top) %in% 1
  is_counter <- columns == 1 & any(nzchar(names)) & counts_rows(names[1], top[, 1]) &
    length(columns) > 2
  keep <- !is_relation & !is_counter
  if (sum(keep & !is_number) >= 2) keep <- keep & !is_number
  columns[keep]
}

edge_attributes <- function(names, body, ends, sign_column) {
  rest <- setdiff(which(colSums(body$cells != "") > 0), ends)
  keys <- name_key(names[rest])
  named <- function(...) rest[matches_any(keys, ...)]
  signed <- c(sign_column, named(
    "sign", "mor", "mode(ofregulation)?", "effect", "direction", "regulation(type)?",
    "(interaction|edge)?type", "interaction", "relation(ship)?", "edge"
  ))
  valued <- named(
    "(edge)?weight", "score", "importance", "value", "edge", "isedge", "label", "interaction",
    "gold(standard)?", "tru(e|th)", "exists?", "present"
  )
  if (!any(nzchar(names))) {
    # Without a header only the third column is looked at, so an id or a reference is never used.
    third <- if (max(ends) <= 3) intersect(rest, 1:3)
    is_value <- holds_strengths(body$cells[, third])
    if (is_value && max(ends) == 2) valued <- third else signed <- c(signed, third)
    if (is_value && max(ends) == 3) signed <- sign_column
  }
  valued <- Filter(function(j) holds_strengths(body$cells[, j]), setdiff(valued, sign_column))
  signed <- setdiff(signed, valued)
  result <- list()
  if (length(valued) > 0) {
    values <- read_strengths(body$cells[, valued[1]], body$line, body$sep)
    is_edge <- is.na(values) | values != 0
    result <- c(sign_and_weight(replace(values, !is_edge, NA)), list(is_edge = is_edge))
  }
  signs <- if (length(signed) > 0) read_signs(body$cells[, signed[1]])
  list(sign = signs %||% result$sign, weight = result$weight, is_edge = result$is_edge)
}

holds_strengths <- function(text) {
  text <- utils::head(text[nzchar(text)], 1000)
  sum(looks_like_number(text) | !is.na(as_flag(text))) > length(text) / 2
}

is_list_name <- function(names) {
  grepl("(list|[^u]s)$", name_key(names))
}

# A mark before a short number is part of a name, as in CYCB1;1 and ARG5,6.
unfold_lists <- function(edges, end, name) {
  cells <- edges[[end]]
  mark <- "[;,|](?![0-9]{1,2}([;,|]|$))"
  if (all(grepl("^[0-9;,| ]*$", cells, perl = TRUE))) mark <- "[;,|]"
  if (!is_list_name(name) && mean(c(grepl(mark, cells, perl = TRUE), FALSE)) < 0.1) {
    return(edges)
  }
  if (!is_list_name(name)) cli::cli_inform(c(i = "Split the cells that list several {end}s."))
  # As pandas writes a list.
  is_bracketed <- grepl("^\\[.*\\]$", cells, perl = TRUE)
  cells[is_bracketed] <- gsub("^\\[|\\]$", "", cells[is_bracketed])
  members <- strsplit(cells, mark, perl = TRUE)
  edges <- lapply(edges, rep, lengths(members))
  edges[[end]] <- unquote(trim(unlist(members)))
  lapply(edges, `[`, nzchar(edges[[end]]))
}
