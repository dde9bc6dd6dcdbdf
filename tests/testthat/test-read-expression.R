# Tables of over 60 rows are read by another route than short ones, so most tests try both.

random_table <- function(genes, samples, whole) {
  odd_ids <- c(
    "NA", "007", "1e5", "TRUE", "E(spl)m3", "CYCB1;1", "ARG5,6", "5' end", "a\"b", "\u03b2-act",
    "{x}", "his 3", "T", "NULL", "Inf", "0x1F"
  )
  ids <- sample(c(odd_ids, paste0("g", seq_len(genes))), genes)
  odd_names <- c("30 min", "a,b", "a;b", "+Tag", "37\u00b0C", "1.0", "{y}", "start", "ref")
  names <- c("s0", sample(c(odd_names, paste0("s", 1:samples)), samples - 1))
  values <- if (whole) {
    stats::rnbinom(genes * samples, mu = 900, size = 0.3)
  } else {
    round(stats::rnorm(genes * samples, sd = 900) * 4) / 4
  }
  matrix(as.numeric(values), genes, dimnames = list(ids, names))
}

dialect_lines <- function(x, sep, decimal, quote_all, layout) {
  quote <- function(text) {
    needed <- quote_all | grepl(paste0("[\"", sep, "]"), text)
    ifelse(needed, paste0("\"", gsub("\"", "\"\"", text), "\""), text)
  }
  numbers <- chartr(".", decimal, as.character(x))
  numbers <- matrix(ifelse(grepl(sep, numbers), quote(numbers), numbers), nrow(x))
  body <- rbind(quote(colnames(x)), numbers)
  ids <- quote(c("gene", rownames(x)))
  cells <- switch(layout,
    id_last = cbind(body, ids),
    annotated = cbind(ids, c("Length", seq_len(nrow(x))), body, c("biotype", rep("rna", nrow(x)))),
    numbered = cbind(c("\"\"", seq_len(nrow(x))), ids, body),
    cbind(ids, body)
  )
  lines <- apply(cells, 1, paste, collapse = sep)
  empty <- strrep(sep, ncol(x))
  switch(layout,
    short_header = c(paste(body[1, ], collapse = sep), lines[-1]),
    titled = c(paste0(quote("Table S1"), empty), empty, lines, empty, quote("Source: our lab")),
    commented = c("# made by a tool, \"v1", "", lines, "# the end"),
    trailing = paste0(lines, sep),
    totalled = c(lines, paste(c("Total", numbers[1, ]), collapse = sep)),
    gapped = append(lines, "", nrow(x) %/% 2),
    lines
  )
}

test_that("any table reads back the same from any dialect", {
  withr::local_seed(1)
  layouts <- c(
    "plain", "id_last", "annotated", "numbered", "short_header", "titled", "commented", "trailing",
    "totalled", "gapped"
  )
  dialects <- expand.grid(
    layout = layouts, sep = c("\t", ",", ";", " "), genes = c(9, 90), decimal = c(".", ","),
    stringsAsFactors = FALSE
  )
  for (i in seq_len(nrow(dialects))) {
    d <- dialects[i, ]
    x <- random_table(d$genes, sample(2:7, 1), whole = stats::runif(1) < 0.3)
    # With spaces as separators there is no agreed way to write a quote.
    if (d$sep == " ") rownames(x) <- chartr("\"", "_", rownames(x))
    lines <- dialect_lines(x, d$sep, d$decimal, stats::runif(1) < 0.5, d$layout)
    if (stats::runif(1) < 0.3) lines[1] <- paste0("\ufeff", lines[1])
    path <- text_file(lines, sample(c("x.txt", "x.csv.gz"), 1), sample(c("\n", "\r\n", "\r"), 1))
    result <- tryCatch(quiet_expression(path), error = conditionMessage)
    expect_identical(result, x, info = paste(c(i, d, lines[1:3]), collapse = " | "))
  }
})

test_that("workbooks read back the same, from the sheet asked for", {
  withr::local_seed(2)
  x <- random_table(90, 4, whole = FALSE)
  table <- data.frame(gene = rownames(x), x, check.names = FALSE)
  path <- withr::local_tempfile(fileext = ".xlsx")
  openxlsx::write.xlsx(list(a = table, b = table[1:5, ]), path, startRow = 3, startCol = 2)
  expect_identical(quiet_expression(path), x)
  expect_match(said_by(read_expression(path)), "\"a\" of the sheets.*`sheet`")
  expect_identical(read_expression(path, sheet = "b"), x[1:5, ])
})

test_that("one workbook can hold notes, the sheet and the counts", {
  study <- made_up_study()
  path <- withr::local_tempfile(fileext = ".xlsx")
  notes <- data.frame(item = c("made by", "unit"), text = c("the facility", "reads"))
  counts <- tibble::as_tibble(study$x, rownames = "gene")
  openxlsx::write.xlsx(list(notes = notes, design = study$sheet, counts = counts), path)
  expect_identical(quiet_course(path, path), quiet_course(study$x, study$sheet))
})

long_lines <- function(n) c("gene\ta\tb\tc", sprintf("g%d\t%d\t2\t3", seq_len(n), seq_len(n)))

test_that("a bad row or cell is found wherever it is", {
  for (n in c(12, 1200)) {
    for (at in c(2, n - 3, n + 1)) {
      with_line <- function(line) read_expression(text_file(replace(long_lines(n), at, line)))
      expect_fails_with(with_line("x\t1\t2"), paste("line", at, "has 3 cells"))
      expect_fails_with(with_line("x\t1\t2\t3\t4"), paste("line", at, "has 5 cells"))
      for (text in c("#DIV/0!", "#REF!", "<5", "TRUE", "0x1F", "2020-01-02")) {
        expect_fails_with(with_line(paste0("x\t1\t", text, "\t3")), paste0("x.*", text, ".*\"b\""))
      }
      expect_fails_with(with_line("\t1\t2\t3"), "no gene id")
      expect_true(all(is.na(suppressMessages(with_line("x\tnull\tNA\t"))["x", ])))
      expect_identical(with_line("x\t3000000000\t1e-3\t3")["x", ], c(a = 3e9, b = 1e-3, c = 3))
      expect_equal(nrow(suppressMessages(with_line("gene\ta\tb\tc"))), n - 1)
    }
  }
})

test_that("a cut or empty file is an error", {
  path <- text_file(long_lines(5000), "x.tsv.gz")
  writeBin(readBin(path, "raw", file.size(path) %/% 2), path)
  expect_fails_with(read_expression(path), "damaged or incomplete")
  expect_fails_with(read_expression(text_file(character())), "empty")
  expect_fails_with(read_expression(text_file("gene,a,b")), "no expression rows")
  expect_fails_with(read_expression(text_file(c("g,a", "\"x,1", "y,2"))), "quote.*line 2")
  expect_fails_with(read_expression("no-such-file.tsv"), "no file")
})

test_that("thousands marks are read, and never mistaken for decimals", {
  values <- function(..., decimal = NULL) {
    c(read_expression(text_file(c("gene;a;b", paste0(c("x;", "y;"), c(...)))), decimal = decimal))
  }
  expect_identical(values("1.234,5;2", "3;1.000.000"), c(1234.5, 3, 2, 1e6))
  expect_identical(values("1,234.5;2", "3;1,000,000"), c(1234.5, 3, 2, 1e6))
  expect_identical(values("1 234;\u22122", "3;1'000"), c(1234, 3, -2, 1000))
  expect_identical(suppressMessages(values("3,650;2", "3;1,234")), c(3650, 3, 2, 1234))
  expect_fails_with(read_expression(text_file(c("gene\ta", "x\t3.650", "y\t26"))), "decimal = ")
  expect_fails_with(values("1.234;2", "3;4"), "1.234.*decimal = ")
  expect_fails_with(values("1,234;2", "3;4"), "1,234.*decimal = ")
  expect_identical(values("1.234;2", "3;4", decimal = ","), c(1234, 3, 2, 4))
  expect_identical(values("1,234;2", "3;4", decimal = ","), c(1.234, 3, 2, 4))
})

test_that("an unclear header or id column asks for its argument", {
  path <- text_file(c("Sox2,1,5", "Tbx5,2,3", "Pax6,4,4"))
  expect_fails_with(read_expression(path), "Sox2.*header = TRUE")
  expect_identical(dim(read_expression(path, header = FALSE)), c(3L, 2L))
  expect_identical(colnames(read_expression(path, header = TRUE)), c("1", "5"))
  path <- text_file(c("EG,a,b", "11,1,5", "012,2,3"))
  expect_fails_with(read_expression(path), "`id`")
  expect_identical(rownames(read_expression(path, id = "eg")), c("11", "012"))
  path <- input_path("expression/two-id-columns.tsv")
  expect_identical(rownames(quiet_expression(path, id = "gene_name")), paste0("name", 0:7))
  expect_identical(quiet_expression(path, columns = "ctl_t0"), clean_counts()[, 1, drop = FALSE])
  path <- input_path("expression/bad-transposed.tsv")
  expect_identical(read_expression(path, genes_in = "columns"), clean_counts())
})

test_that("group labels, commented headers and GCT annotations are not genes or samples", {
  expected <- matrix(c(1, 3, 2, 4), 2, dimnames = list(c("x", "y"), c("a", "b")))
  tables <- list(
    c(",ctl,ctl", "gene,a,b", "x,1,2", "y,3,4"),
    c("gene,a,b", "unit,TPM,TPM", "x,1,2", "y,3,4"),
    c("gene,a,b", ",-,-", "x,1,2", "y,3,4"),
    c("gene,a,b", "Time,0,30", "x,1,2", "y,3,4"),
    c("group,ctl,ctl", "name,a,b", "gene,,", "x,1,2", "y,3,4"),
    c("#gene\ta\tb", "x\t1\t2", "y\t3\t4"),
    c("sep=;", "gene;a;b", "x;1;2", "y;3;4"),
    c("gene   a   b", "x      1   2", "y      3   4"),
    c("gene,a,b,baseMean,padj", "x,1,2,1.5,NA", "y,3,4,3.5,0.1"),
    c("chr,start,end,symbol,a,b", "1,5,9,x,1,2", "X,7,8,y,3,4"),
    c("#1.3", "2\t2\t1\t1", "id\tpos\ta\tb", "dose\tna\t5\t10", "x\t8\t1\t2", "y\t9\t3\t4")
  )
  for (lines in tables) expect_identical(quiet_expression(text_file(lines)), expected, info = lines)
})

test_that("duplicate rows can be merged", {
  path <- text_file(c("gene,a,b", "y,1,2", "x,3,4", "y,5,8"))
  expect_identical(quiet_expression(path, duplicates = "sum")[, "b"], c(y = 10, x = 4))
  expect_identical(quiet_expression(path, duplicates = "mean")[, "b"], c(y = 5, x = 4))
  expect_fails_with(read_expression(text_file(c("gene,a,a", "x,1,2"))), "duplicate sample.*\"a\"")
})

test_that("files with one sample may have numeric ids, and other measures beside the counts", {
  files <- list(
    c("007\t4", "102\t5", "__no_feature\t7"),
    c("007\tA\t4", "102\tB\t5", "__no_feature\t\t7"),
    c("gene_id\tlength\texpected_count\tTPM\tFPKM", "007\t9\t4\t1\t2", "102\t9\t5\t1\t2")
  )
  for (lines in files) {
    expect_identical(quiet_expression(text_file(lines, "a.txt"))[, "a"], c("007" = 4, "102" = 5))
  }
  expect_fails_with(read_expression(text_file(c("gene,sample,n", "x,a,1", "x,b,2"))), "is long")
})

test_that("STAR's files give the strand that the reads are on", {
  summaries <- paste0("N_", c("unmapped", "multimapping", "noFeature", "ambiguous"), "\t9\t900\t9")
  paths <- c(
    text_file(c(summaries, "x\t50\t1\t49", "y\t30\t2\t28"), "a_ReadsPerGene.out.tab"),
    text_file(c(summaries, "y\t10\t0\t10", "x\t20\t1\t19"), "bReadsPerGene.out.tab")
  )
  expected <- matrix(c(49, 28, 19, 10), 2, dimnames = list(c("x", "y"), c("a", "b")))
  expect_identical(quiet_expression(paths), expected)
  expect_match(said_by(read_expression(paths)), "columns = \"reverse\"")
  expect_identical(quiet_expression(paths, columns = "unstranded")["x", ], c(a = 50, b = 20))
})

test_that("salmon's files give counts, named after their folders", {
  lines <- c("Name\tLength\tEffectiveLength\tTPM\tNumReads", "x\t9\t8\t1.5\t7.25", "y\t9\t8\t2\t3")
  paths <- c(text_file(lines, "quant.genes.sf"), text_file(lines, "quant.genes.sf"))
  x <- quiet_expression(paths)
  expect_identical(colnames(x), basename(dirname(paths)))
  expect_identical(x[, 2], c(x = 7.25, y = 3))
  x <- quiet_expression(c(a = paths[1], b = paths[2]), columns = "TPM")
  expect_identical(x["x", ], c(a = 1.5, b = 1.5))
  expect_fails_with(read_expression(c(paths, text_file(lines[1:2]))), "differ in 1 gene: \"y\"")
})

test_that("other encodings are read when named, and never garbled", {
  encoded <- function(text, encoding) {
    path <- text_file("", frame = parent.frame())
    writeBin(iconv(text, "UTF-8", encoding, toRaw = TRUE)[[1]], path)
    path
  }
  for (encoding in c("CP1252", "UTF-16")) {
    path <- encoded("gene\t37\u00b0C\tb\r\nx\t1\t2\r\n", encoding)
    expect_fails_with(read_expression(path), "encoding")
    expect_identical(colnames(read_expression(path, encoding = encoding)), c("37\u00b0C", "b"))
  }
  path <- encoded("gene,description,a\nx,5 \u00b5m,1\n", "CP1252")
  expect_identical(c(quiet_expression(path)), 1)
})

test_that("arguments are checked", {
  path <- input_path("expression/clean.tsv")
  expect_fails_with(read_expression(1), "`path`")
  expect_fails_with(read_expression(path, id = c(1, 2)), "`id`")
  expect_fails_with(read_expression(path, columns = "absent"), "`columns`.*absent")
  expect_fails_with(read_expression(path, duplicates = "first"), "`duplicates`")
})

test_that("every table of expression in the public files reads as base R reads it", {
  paths <- list.files(shared_path("mirror"), "counts.txt$|_reads|RAW|(source|target).*gz",
    recursive = TRUE, full.names = TRUE
  )
  expect_length(paths, 46)
  for (path in paths) {
    x <- read_expression(path)
    sep <- if (grepl("csv", path)) "," else "\t"
    top <- utils::read.csv(path, sep = sep, nrows = 100, row.names = 1, check.names = FALSE)
    expect_equal(x[1:100, ], as.matrix(stats::setNames(top, trimws(names(top)))), info = path)
    expect_identical(nrow(x), sum(!is.na(utils::count.fields(path, sep, "\""))) - 1L, info = path)
  }
})
