# Reads 60,000 genes x 1,000 samples with read_expression() and with data.table::fread().
# Each read has a process of its own, whose peak memory Linux reports.
# Usage: Rscript bench/reading.R [GENES SAMPLES REPEATS]

arguments <- as.integer(commandArgs(trailingOnly = TRUE))
size <- replace(c(60000, 1000, 3), seq_along(arguments), arguments)

write_table <- function(draw) {
  set.seed(1)
  pool <- draw(1e6)
  columns <- replicate(size[2], sample(pool, size[1], replace = TRUE), simplify = FALSE)
  names(columns) <- paste0("sample", seq_along(columns))
  path <- tempfile(fileext = ".tsv")
  genes <- sprintf("ENSG%011d", seq_len(size[1]))
  data.table::fwrite(c(list(gene = genes), columns), path, sep = "\t")
  path
}

measure <- function(reader, path) {
  runs <- replicate(size[3], callr::r(args = list(reader, path), function(reader, path) {
    read <- if (reader == "fread") data.table::fread else regsets::read_expression
    seconds <- system.time(read(path))[["elapsed"]]
    peak <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
    c(seconds = seconds, megabytes = as.numeric(gsub("\\D", "", peak)) / 1024)
  }))
  apply(runs, 1, min)
}

tables <- list(
  counts = function(n) as.integer(stats::rnbinom(n, mu = 300, size = 0.3)),
  decimals = function(n) round(stats::rlnorm(n, 2, 2), 3)
)
cat("data.table", format(utils::packageVersion("data.table")), "\n")
cat("threads:", data.table::getDTthreads(), "\n")
for (name in names(tables)) {
  path <- write_table(tables[[name]])
  results <- sapply(c("fread", "read_expression"), measure, path)
  cat("\n", name, "\n", sep = "")
  print(round(cbind(results, ratio = results[, 2] / results[, 1]), 2))
  unlink(path)
}
