study <- made_up_study()
x <- study$x
sheet <- study$sheet

test_that("results do not depend on the order of genes or samples, to the bit", {
  withr::local_seed(1)
  x <- x * exp(stats::rnorm(length(x), sd = 6))
  for (method in c("log_cpm", "zscore", "none")) {
    build <- function(x, sheet) quiet_course(x, sheet, normalize = method, exclude = NULL)
    a <- build(x, sheet)
    b <- build(x[sample(nrow(x)), sample(ncol(x))], sheet[sample(nrow(sheet)), ])
    expect_identical(b$pairs, a$pairs)
    expect_identical(expression_of(b, gene_ids(a)), expression_of(a))
  }
})

test_that("the tail rule holds out one, two or three pairs", {
  steps <- c(1, 4, 5, 9, 10, 20)
  sheet <- data.frame(series = rep(letters[1:6], steps + 1), time = sequence(steps + 1))
  sheet$sample <- paste0(sheet$series, sheet$time)
  x <- matrix(-seq_len(2 * nrow(sheet)), 2, dimnames = list(c("u", "v"), sheet$sample))
  pairs <- lag_pairs(quiet_course(x, sheet))
  expect_identical(
    pairs$to[pairs$held_out],
    c("a2", "b5", "c5", "c6", "d9", "d10", "e9", "e10", "e11", "f19", "f20", "f21")
  )
})

test_that("whole series, whole conditions or marked samples can be held out", {
  held <- function(rule) {
    pairs <- lag_pairs(quiet_course(x, sheet, hold_out = rule))
    pairs$to[pairs$held_out]
  }
  later <- sheet$time > 0
  expect_identical(held("series"), sheet$sample[later & sheet$series == "heat2"])
  expect_identical(held("condition"), sheet$sample[later & sheet$condition == "heat"])
  expect_length(held("none"), 0)
  sheet$Test <- ifelse(sheet$sample == "ctl1_20", "yes", "no")
  expect_identical(held("test"), "ctl1_20")
  expect_match(said_by(tc <- time_course(x, sheet, hold_out = "test")), "ctl1_20 -> ctl1_40")
  expect_false("ctl1_20" %in% tc$pairs$from)
})

test_that("series come from one column, several, or the condition and replicate", {
  expected <- lag_pairs(quiet_course(x, sheet))[c("from", "to")]
  tc <- quiet_course(x, sheet, series = c("Condition", "replicate"))
  expect_identical(tc$pairs[1:2], expected)
  expect_identical(quiet_course(x, sheet[names(sheet) != "series"])$pairs[1:2], expected)
  sheet$series[2] <- "CTL1"
  expect_match(said_by(time_course(x, sheet)), "\"ctl1\" and \"CTL1\" count as different")
  expect_identical(join_series(list(c("a_b", "a"), c("c", "b_c"))), c("'a_b' 'c'", "'a' 'b_c'"))
})

test_that("replicates are averaged after normalising, and technical repeats summed before", {
  logged <- log2(1e6 * prop.table(x, 2) + 1)
  tc <- quiet_course(x, sheet, series = "condition", replicates = "average")
  expect_equal(expression_of(tc)[, "ctl1_10+ctl2_10"], rowMeans(logged[, c("ctl1_10", "ctl2_10")]))
  expect_identical(nrow(tc$pairs), 8L)

  summed <- log2(1e6 * prop.table(x[, "ctl1_10"] + x[, "ctl2_10"]) + 1)
  tc <- quiet_course(x, sheet, series = "condition", replicates = "sum")
  expect_equal(expression_of(tc)[, "ctl1_10+ctl2_10"], summed)
  sheet$tube <- paste(sheet$condition, sheet$time)
  for (input in list(x, Matrix::Matrix(x, sparse = TRUE))) {
    tc <- quiet_course(input, sheet, series = "condition", technical = "tube")
    expect_equal(expression_of(tc)[, "ctl 10"], summed)
  }
  expect_fails_with(time_course(x, sheet, technical = "tube"), "ctl 0.*differ")
  expect_fails_with(time_course(logged, sheet, series = "condition", replicates = "sum"), "counts")
})

test_that("one sample can start several series", {
  sheet <- sheet[c("sample", "condition", "replicate", "time")]
  listed <- transform(sheet, sample = sub("heat(._0)", "ctl\\1", sample))
  pairs <- lag_pairs(quiet_course(x, listed))
  expect_identical(pairs$from[pairs$to == "heat2_10"], "ctl2_0")
  expect_identical(nrow(pairs), 16L)

  once <- listed[!duplicated(listed$sample), ]
  starts <- c("ctl1_0", "ctl2_0")
  expect_identical(lag_pairs(quiet_course(x, once, shared_start = starts)), pairs)
  once$condition[once$time == 0] <- "untreated"
  expect_identical(lag_pairs(quiet_course(x, once, shared_start = starts)), pairs)
  expect_match(said_by(time_course(x, once)), "alone in its series.*ctl1_0")
  once$replicate[once$time == 0] <- 8:9
  expect_fails_with(time_course(x, once, shared_start = starts), "could start series")

  listed$sample[listed$sample == "heat1_10"] <- "ctl1_10"
  expect_fails_with(time_course(x, listed), "ctl1_10.*several series")
})

test_that("failed libraries are left out and bridged, and outlying ones named", {
  study <- made_up_study(genes = 400)
  x <- study$x
  x[, "ctl1_10"] <- x[, "ctl1_10"] %/% 500
  x[, "ctl2_20"] <- x[, "ctl2_20"] %/% 20
  x[, "heat1_0"] <- rev(x[, "heat1_0"])
  said <- said_by(tc <- time_course(x, sheet))
  expect_match(said, "failed library.*ctl1_10.*Outlying.*ctl2_20.*depth.*heat1_0.*correlates")
  expect_identical(unlist(tc$pairs[1, c("from", "to")]), c(from = "ctl1_0", to = "ctl1_20"))
  expect_identical(summary(tc)$outliers$sample, c("ctl2_20", "heat1_0"))
  expect_true("ctl1_10" %in% quiet_course(x, sheet, exclude = NULL)$samples$sample)
  x[1, "heat1_0"] <- NA
  tc <- quiet_course(x, sheet, exclude = c("failed", "heat1_0"))
  expect_identical(summary(tc)$dropped$id, c("heat1_0", "ctl1_10"))
})

test_that("bad input names the gene, sample or argument", {
  expect_fails_with(time_course(replace(x, 42, NA), sheet), "Gene2.*NA.*ctl1_10")
  expect_fails_with(time_course(replace(x, 42, -Inf), sheet), "Gene2.*-Inf.*ctl1_10")
  expect_fails_with(time_course(x[c(1:9, 2), ], sheet), "duplicate gene.*Gene2")
  expect_fails_with(time_course(x[, c(1:20, 2)], sheet), "duplicate sample.*ctl1_10")
  expect_fails_with(time_course(x, sheet[c(1:20, 2), ]), "duplicate rows.*ctl1_10")
  expect_fails_with(time_course(t(x), sheet), "transposed")
  expect_fails_with(time_course(unname(x), sheet), "gene names")
  expect_fails_with(time_course(x, sheet[1:3, ]), "Too few pairs")
  expect_fails_with(time_course(x, sheet, series = "sample"), "no pairs")
  expect_fails_with(time_course(x), "`samples`")
  expect_fails_with(time_course(x, sheet[0, ]), "`samples`")
  expect_fails_with(time_course(list(), sheet), "`x`")
  expect_fails_with(time_course(x, sheet, batch = "run"), "no column \"run\".*`batch`")
  expect_fails_with(time_course(x, sheet, hold_out = "tial"), "`hold_out`.*tial")
  expect_fails_with(time_course(x, sheet, hold_out = "time"), "TRUE or FALSE.*ctl1_10")
  expect_fails_with(time_course(x, sheet, exclude = "ctl1-0"), "`exclude`.*ctl1_0")
  expect_fails_with(time_course(x, sheet, normalize = "tpm"), "`normalize`")
  expect_fails_with(time_course(x, transform(sheet, series = replace(series, 2, NA))), "ctl1_10")
  expect_fails_with(time_course(x, transform(sheet, sample = paste0("{", sample))), "[{]ctl1_0")
  expect_fails_with(lag_pairs(x), "`tc`")
})

test_that("a steady state pairs each sample with itself", {
  tc <- suppressMessages(steady_state(x))
  expect_false(tc$lagged)
  expect_identical(tc$pairs$from, tc$pairs$to)
  expect_identical(tc$pairs$series, sort_ids(colnames(x)))
  expect_true(all(is.na(tc$pairs$step)))
  expect_identical(sum(tc$pairs$held_out), 5L)
  pairs <- lag_pairs(suppressMessages(steady_state(x, sheet)))
  expect_identical(unique(pairs$series[pairs$held_out]), "heat2")
  expect_fails_with(steady_state(x, hold_out = "tail"), "no tail")
})

test_that("the audit holds the design, and prints", {
  x["Gene7", ] <- 0
  tc <- quiet_course(x, transform(sheet, batch = replicate), exclude = "heat2_80")
  audit <- summary(tc)
  expect_identical(audit$steps, tibble::tibble(step = c(10, 20, 40), pairs = c(8L, 4L, 3L)))
  expect_identical(audit$batches$pairs, c(8L, 7L))
  expect_identical(audit$series$end, c(80, 80, 80, 40))
  expect_identical(audit$dropped$id, c("heat2_80", "Gene7"))
  expect_snapshot(tc)
  expect_snapshot(audit)
})

test_that("the real studies give the paper's pairs", {
  expected <- list(
    yeast = c(138, 59), bsubtilis = c(84, 18), arabidopsis = c(72, 24), mouse = c(166, 82),
    human = c(36, 12)
  )
  for (name in names(expected)) {
    paths <- shared_path("studies", name, c("expression.tsv.gz", "samples.tsv"))
    is_marked <- name %in% c("yeast", "bsubtilis")
    tc <- quiet_course(paths[1], paths[2], hold_out = if (is_marked) "held_out" else "tail")
    expect_equal(as.vector(table(tc$pairs$held_out)), expected[[name]])
    expect_identical(tc$normalization$method, if (is_marked) "none" else "log_cpm")
  }
})

test_that("the failed Arabidopsis library is left out of the raw counts", {
  folder <- shared_path("mirror/IcyFermion/feature_synergy/data/arabidopsis/GSE97500")
  counts <- quiet_expression(file.path(folder, "raw_counts"))
  names <- utils::read.delim(file.path(folder, "series_names.tsv"))
  colnames(counts) <- names$cond_name[match(sub("_.*", "", colnames(counts)), names$index_name)]
  dropped <- summary(quiet_course(counts, shared_path("studies/arabidopsis/samples.tsv")))$dropped
  expect_identical(dropped$id[dropped$kind == "sample"], "S90C-2")
})
