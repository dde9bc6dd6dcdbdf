#' Pair each sample with the next one in its series
#'
#' `time_course()` joins an expression table to its sample sheet, normalises it, and forms the
#' lagged pairs that every model learns from: regulators at one time, the target at the next.
#' `steady_state()` gives the same kind of object without a lag, so each sample is one pair.
#' Both say what they chose and what they left out, and [summary()][summary.regsets_data] keeps
#' the record.
#'
#' @param x Expression with genes in rows: a matrix, data frame, `Matrix`, `SummarizedExperiment`
#'   (or `DESeqDataSet`), `ExpressionSet`, `DGEList`, or paths for [read_expression()].
#' @param samples The sample sheet: a data frame, or the path of a text table or workbook. `NULL`
#'   takes the sheet that `x` brings. `steady_state()` needs none.
#' @param time Text: the column of times. They may be numbers, `difftime`, dates, or text such as
#'   `"30m"`, `"2 h"` and `"day 3"`. Times with a unit become minutes. Column names match whatever
#'   their case or padding.
#' @param series Text: the column, or columns, that tell the series apart. A series is one
#'   replicate followed over time. A sheet with no `series` column is split by its condition and
#'   `replicate` columns. In `steady_state()` it groups samples that are held out together.
#' @param condition,batch Text: the columns that hold them, or `NULL` for none. The default columns
#'   may be absent. Series with the same condition are replicates of each other.
#' @param normalize One of:
#'   * `"log_cpm"`: `log2(1 + counts per million)`, with the size factors of a `DESeqDataSet` or
#'     `DGEList` when it has them.
#'   * `"zscore"`: each sample is centred and scaled across genes.
#'   * `"none"`.
#'   * `"auto"`: `"log_cpm"` when no value is negative and the values are counts or reach above 50,
#'     otherwise `"none"`.
#' @param hold_out Which responses are kept from training, to measure errors on. One of:
#'   * `"tail"`: the last pair of a series with under 5 pairs, the last two of one with under 10,
#'     otherwise the last three.
#'   * `"series"` or `"condition"`: a quarter of them, every fourth from the last by name.
#'   * `"none"`.
#'   * The name of a logical column of `samples`.
#' @param exclude Text: names of samples to leave out, or `NULL` for none. `"failed"`, alone or
#'   among the names, stands for libraries with under 1% of the median depth.
#' @param assay Text: the assay of a `SummarizedExperiment` or `ExpressionSet`. `NULL` takes the
#'   only one, or else `"counts"`.
#' @param lengths Gene lengths, as numbers named by gene. Counts are divided by them first, which
#'   makes them transcripts per million.
#' @param sample Text: the column of sample names. `NULL` takes the column, or the row names, that
#'   match the columns of `x`.
#' @param time_words Named numbers or text: the times that words stand for, such as
#'   `c(pre = "-30 min")`.
#' @param replicates What to do with samples that share a series and a time. `"separate"` expects
#'   none, as each replicate is a series of its own. `"average"` takes the mean of their normalised
#'   values. `"sum"` adds up their counts, as suits technical repeats.
#' @param technical Text: a column that has the same value for the technical repeats of one sample.
#'   Their counts are summed, and that value becomes the sample's name.
#' @param shared_start Text: names of samples, taken before the series parted, that start every
#'   series which begins later. Of several, a series takes the one that agrees with it in most
#'   `series` columns. Listing a sample once for each series in the sheet does the same.
#' @param min_cpm One number. Under `"log_cpm"`, a gene is left out as barely expressed unless it
#'   reaches this level in two training samples and, for counts, has 10 reads in all of them
#'   together. `0` keeps every gene.
#' @return An object of class `regsets_data`.
#' @seealso [lag_pairs()], [read_time_course()]
#' @examples
#' samples <- expand.grid(time = c("0", "30 min", "1 h", "2 h", "4 h"), series = c("ctl", "heat"))
#' samples$sample <- paste0("s", 1:10)
#' counts <- matrix(rpois(500, 200), 50, dimnames = list(paste0("gene", 1:50), samples$sample))
#' tc <- time_course(counts, samples)
#' tc
#' lag_pairs(tc)
#'
#' steady_state(counts)
#' @export
time_course <- function(x, samples = NULL, time = "time", series = "series",
                        condition = "condition", batch = "batch", normalize = "auto",
                        hold_out = "tail", exclude = "failed", assay = NULL, lengths = NULL,
                        sample = NULL, time_words = NULL, replicates = "separate",
                        technical = NULL, shared_start = NULL, min_cpm = 1) {
  check_string(time)
  check_choice(replicates, c("separate", "average", "sum"))
  layout <- list(
    lagged = TRUE, sample = sample, time = time, series = series, condition = condition,
    batch = batch, hold_out = hold_out, technical = technical, time_words = time_words,
    replicates = replicates, shared_start = shared_start
  )
  build_data(x, samples, assay, layout, exclude, normalize, lengths, min_cpm)
}

#' @rdname time_course
#' @export
steady_state <- function(x, samples = NULL, series = "series", condition = "condition",
                         batch = "batch", normalize = "auto", hold_out = "series",
                         exclude = "failed", assay = NULL, lengths = NULL, sample = NULL,
                         technical = NULL, min_cpm = 1) {
  layout <- list(
    lagged = FALSE, sample = sample, series = series, condition = condition, batch = batch,
    hold_out = hold_out, technical = technical, replicates = "separate"
  )
  build_data(x, samples, assay, layout, exclude, normalize, lengths, min_cpm)
}

# A library is a column of `x`. A sample is one library, or the average of several.
build_data <- function(x, samples, assay, layout, exclude, normalize, lengths, min_cpm,
                       call = caller_env()) {
  check_layout(layout, call)
  check_names(exclude, "exclude", call)
  check_choice(normalize, c("auto", "log_cpm", "zscore", "none"), call = call)
  check_number(min_cpm, min = 0, call = call)

  input <- unpack_expression(x, assay, call = call)
  sheet <- match_sheet(samples %||% input$sheet, input$values, layout, exclude, call)
  libraries <- select_libraries(input, sheet, call)
  design <- read_design(sheet, layout, call)
  libraries <- sum_repeats(libraries, design, call)
  libraries <- screen_depth(libraries, "failed" %in% exclude, call)
  design <- arrange_design(design[design$library %in% colnames(libraries$values), ], layout, call)
  paired <- form_pairs(design, layout, call)

  design <- design[design$sample %in% c(paired$pairs$from, paired$pairs$to), ]
  libraries <- keep_libraries(libraries, unique(design$library))
  training <- unlist(paired$pairs[!paired$pairs$held_out, c("from", "to")], use.names = FALSE)
  is_training <- colnames(libraries$values) %in% design$library[design$sample %in% training]
  scaled <- fit_normalization(libraries, normalize, lengths, min_cpm, is_training, call)

  members <- lapply(split(design$library, factor(design$sample, unique(design$sample))), unique)
  listed <- design[!duplicated(design$sample), c("sample", "series", "condition", "batch", "time")]
  tc <- structure(
    list(
      lagged = layout$lagged, pairs = paired$pairs, samples = tibble::as_tibble(listed),
      genes = scaled$genes, values = libraries$values, members = members,
      scaling = scaled$scaling, normalization = scaled$normalization,
      hold_out = layout$hold_out, time_unit = attr(design, "time_unit"),
      dropped = c(sheet$dropped, libraries$dropped, paired$dropped, scaled$dropped)
    ),
    class = "regsets_data"
  )
  tc$outliers <- find_outliers(tc, libraries$depth)
  tc
}

check_names <- function(x, arg, call) {
  if (!is.null(x) && (!is.character(x) || anyNA(x))) abort_argument(x, "text or NULL", arg, call)
}

check_layout <- function(layout, call) {
  for (arg in c("sample", "condition", "batch", "technical")) {
    if (!is.null(layout[[arg]])) check_string(layout[[arg]], arg, call)
  }
  check_string(layout$hold_out, "hold_out", call)
  check_names(layout$series, "series", call)
  check_names(layout$shared_start, "shared_start", call)
}

check_data <- function(tc, arg = caller_arg(tc), call = caller_env()) {
  check_class(tc, "regsets_data", "time_course() or steady_state()", arg, call)
}

# One entry of the audit, which the user is told of at once.
leave_out <- function(kind, ids, reason) {
  if (length(ids) == 0) {
    return(list())
  }
  cli::cli_inform(c("!" = "Left out {counted(ids, kind)} ({reason}): {.val {some(ids)}}."))
  list(list(kind = kind, ids = ids, reason = reason))
}

counted <- function(x, noun) {
  paste0(format(length(x), big.mark = ","), " ", noun, if (length(x) != 1) "s")
}

quoted <- function(text) {
  encodeString(text, quote = "\"")
}

# Shortens a vector for a message.
some <- function(x, n = 6) {
  cli::cli_vec(x, list("vec-trunc" = n))
}

gene_ids <- function(tc) {
  tc$genes
}

# Values are stored as they came and normalised here, so sparse input stays sparse.
expression_of <- function(tc, genes = gene_ids(tc)) {
  values <- apply_normalization(tc$values, genes, tc$scaling, tc$normalization)
  result <- values[, vapply(tc$members, `[`, "", 1), drop = FALSE]
  for (i in which(lengths(tc$members) > 1)) {
    result[, i] <- rowMeans(values[, tc$members[[i]], drop = FALSE])
  }
  colnames(result) <- names(tc$members)
  result
}

#' The pairs of a time course
#'
#' @param tc The result of [time_course()] or [steady_state()].
#' @return A tibble with a row for each pair, by series and then time: the samples `from` and `to`,
#'   their `series` and `batch`, the `step` in time between them, and whether the pair is
#'   `held_out`.
#' @examples
#' x <- matrix(rnorm(18), 3, dimnames = list(c("a", "b", "c"), paste0("s", 1:6)))
#' samples <- data.frame(sample = colnames(x), series = "one", time = c(0, 5, 10, 20, 40, 80))
#' lag_pairs(time_course(x, samples))
#' @export
lag_pairs <- function(tc) {
  check_data(tc)
  tc$pairs[c("from", "to", "series", "batch", "step", "held_out")]
}
