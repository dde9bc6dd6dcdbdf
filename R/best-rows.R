# The best edges of many. Rows are ranked by `score`, and ties by `from` and then `to`.

# Keeps the `top` best rows of the tables that it is given, in bounded memory and whatever their
# order.
best_keeper <- function(top) {
  kept <- list()
  least <- -Inf
  gather <- function() {
    rows <- bind_pairs(kept)
    kept <<- list()
    rows
  }
  list(
    add = function(rows) {
      kept[[length(kept) + 1]] <<- if (least > -Inf) take_rows(rows, rows$score >= least) else rows
      if (sum(vapply(kept, nrow, 0)) > 1.3 * top) {
        best <- best_rows(gather(), top)
        kept <<- list(best)
        least <<- min(best$score)
      }
    },
    take = function() best_pairs(gather(), top)
  )
}

# Best first.
best_pairs <- function(rows, top) {
  rows <- best_rows(rows, top)
  order <- order(-rows$score, rows$from, rows$to, method = "radix")
  if (is.unsorted(order)) take_rows(rows, order) else rows
}

# In no particular order.
best_rows <- function(rows, top) {
  if (nrow(rows) <= top) {
    return(rows)
  }
  place <- nrow(rows) - top + 1
  least <- sort(rows$score, partial = place)[place]
  above <- which(rows$score > least)
  tied <- which(rows$score == least)
  tied <- tied[order(rows$from[tied], rows$to[tied], method = "radix")]
  take_rows(rows, c(above, tied[seq_len(top - length(above))]))
}

take_rows <- function(table, rows) {
  list2DF(lapply(table, `[`, rows))
}

bind_pairs <- function(tables) {
  if (length(tables) == 1) tables[[1]] else data.table::setDF(data.table::rbindlist(tables))
}
