# From the rows of the design to pairs.

same_as_previous <- function(x) {
  c(FALSE, x[-1] == x[-length(x)])[seq_along(x)]
}

# Puts the rows in their canonical order, and names the `sample` that each library goes into.
arrange_design <- function(design, layout, call) {
  design <- design[order(design$series, design$time, design$library, method = "radix"), ]
  design <- design[!(same_as_previous(design$series) & same_as_previous(design$library)), ]
  design$sample <- design$library
  if (!layout$lagged) {
    return(design)
  }
  repeated <- same_as_previous(design$series) & same_as_previous(design$time)
  if (any(repeated)) {
    moment <- cumsum(!repeated)
    if (layout$replicates != "average") {
      abort_repeated_time(design[moment == moment[repeated][1], ], call)
    }
    design$sample <- joined_names(design$library, moment)
    design$held_out <- moment %in% moment[design$held_out]
    cli::cli_inform(c(i = "Averaged {nrow(design)} libraries into {max(moment)} sample{?s}."))
  }
  later <- design$sample[same_as_previous(design$series) & !repeated]
  reused <- intersect(later, design$sample[!repeated][duplicated(design$sample[!repeated])])
  if (length(reused) > 0) {
    cli::cli_abort(c(
      "{.val {some(reused)}} {?is/are} in several series.",
      i = "Series can share only their first sample."
    ), call = call)
  }
  design
}

joined_names <- function(names, group) {
  stats::ave(names, group, FUN = function(x) paste(sort_ids(unique(x)), collapse = "+"))
}

abort_repeated_time <- function(rows, call) {
  cli::cli_abort(c(
    "Samples {.val {some(rows$library)}} share time {rows$time[1]} in series
     {.val {rows$series[1]}}.",
    i = "If each replicate was followed over time, name a replicate column too, as in
         {.code series = c(\"condition\", \"replicate\")}.",
    i = "Otherwise average them with {.code replicates = \"average\"}, or add up technical repeats
         with {.code replicates = \"sum\"}."
  ), call = call)
}

form_pairs <- function(design, layout, call, least_training = 3) {
  design <- design[!(same_as_previous(design$series) & same_as_previous(design$sample)), ]
  to <- if (layout$lagged) which(same_as_previous(design$series)) else seq_len(nrow(design))
  from <- to - layout$lagged
  if (length(to) == 0) {
    cli::cli_abort(c(
      "There are no pairs, because no series has two time points.",
      i = "{.arg series} must name what stays the same along a series, not the sample."
    ), call = call)
  }
  pairs <- tibble::new_tibble(list(
    from = design$sample[from], to = design$sample[to], series = design$series[to],
    condition = design$condition[to], batch = design$batch[to], time = design$time[from],
    step = design$time[to] - design$time[from], held_out = design$held_out[to]
  ), nrow = length(to))
  pairs$held_out <- choose_held_out(pairs, layout, call)

  lone <- setdiff(design$sample, c(pairs$from, pairs$to))
  leaks <- !pairs$held_out & pairs$from %in% pairs$to[pairs$held_out]
  dropped <- c(
    leave_out("sample", lone, "alone in its series; see `shared_start`"),
    leave_out(
      "pair", sprintf("%s -> %s", pairs$from[leaks], pairs$to[leaks]),
      "it would train on a held-out response"
    )
  )
  pairs <- pairs[!leaks, ]
  if (sum(!pairs$held_out) < least_training) {
    cli::cli_abort(c(
      "Too few pairs: {sum(!pairs$held_out)} of {nrow(pairs)} are for training, and a model needs
       at least {least_training}.",
      i = if (nrow(pairs) >= least_training) "Another {.arg hold_out} may leave more."
    ), call = call)
  }
  list(pairs = pairs, dropped = dropped)
}

hold_out_rules <- c("tail", "series", "condition", "none")

choose_held_out <- function(pairs, layout, call) {
  rule <- layout$hold_out
  if (rule == "tail" && !layout$lagged) {
    cli::cli_abort("Without times there is no tail: choose another {.arg hold_out}.", call = call)
  }
  if (rule %in% c("series", "condition") && length(unique(pairs[[rule]])) < 2) {
    cli::cli_abort("{.code hold_out = \"{rule}\"} needs more than one {rule}.", call = call)
  }
  by_condition <- order(pairs$condition, pairs$series, method = "radix")
  switch(rule,
    none = logical(nrow(pairs)),
    tail = in_tail(pairs$series),
    series = pairs$series %in% every_fourth(unique(pairs$series[by_condition])),
    condition = pairs$condition %in% every_fourth(unique(pairs$condition[by_condition])),
    pairs$held_out
  )
}

in_tail <- function(series) {
  steps <- rle(series)$lengths
  sequence(steps) > rep(steps - 1 - (steps >= 5) - (steps >= 10), steps)
}

every_fourth <- function(groups) {
  n <- length(groups)
  groups[seq(n, by = -4, length.out = max(1, (n + 1) %/% 4))]
}
