quiet_study <- function(...) suppressMessages(load_study(...))
cached_files <- function(cache) list.files(cache, recursive = TRUE, all.files = TRUE)

# httpuv serves a folder from a thread of its own, so it answers while R waits for a download.
local_server <- function(folder, frame = parent.frame()) {
  withr::local_envvar(no_proxy = "127.0.0.1", .local_envir = frame)
  port <- httpuv::randomPort(host = "127.0.0.1")
  server <- httpuv::startServer("127.0.0.1", port, list(staticPaths = list("/" = folder)))
  withr::defer(server$stop(), frame)
  list(address = paste0("http://127.0.0.1:", port, "/"), stop = server$stop)
}

expect_prepared_study <- function(study, folder) {
  name <- basename(folder)
  prepared <- function(file) file.path(folder, file)
  x <- read_expression(prepared("expression.tsv.gz"))
  expected <- suppressMessages(switch(name,
    "yeast-compendium" = steady_state(x, normalize = "none"),
    yeast = ,
    bsubtilis = time_course(x, prepared("samples.tsv"), hold_out = "held_out"),
    time_course(x, prepared("samples.tsv"), normalize = "zscore")
  ))
  testthat::expect_named(study, c("data", "regulators", "targets", "gold"))
  testthat::expect_identical(study$data$pairs, expected$pairs)
  testthat::expect_identical(gene_ids(study$data), rownames(x))
  # The prepared values have four significant digits.
  values <- expression_of(expected)
  testthat::expect_lt(max(abs(expression_of(study$data) - values) / (1 + abs(values))), 2e-3)
  testthat::expect_identical(study$regulators, sort_ids(readLines(prepared("regulators.txt"))))
  testthat::expect_identical(
    sort_ids(do.call(paste, c(study$gold, sep = "\t"))),
    sort_ids(readLines(prepared("gold.tsv.gz"))[-1])
  )
}

target_counts <- c(yeast = 385, bsubtilis = 733, arabidopsis = 1397, mouse = 189, human = 160)

for (name in c(names(target_counts), "yeast-compendium")) {
  test_that(paste(name, "is built from a folder of the public files"), {
    study <- quiet_study(name, mirror = shared_path("mirror"), cache = withr::local_tempdir())
    expect_prepared_study(study, shared_path("studies", name))
    if (name %in% names(target_counts)) expect_length(study$targets, target_counts[[name]])
    if (name %in% c("yeast", "bsubtilis", "arabidopsis")) {
      published <- utils::read.delim(shared_path("studies/published", paste0(name, ".tsv")))
      expect_identical(study$targets, sort_ids(published$target))
    }
  })
}

test_that("a study is downloaded once, and being offline matters only for what is not cached", {
  server <- local_server(shared_path("mirror"))
  cache <- withr::local_tempdir()
  study <- quiet_study("bsubtilis", mirror = server$address, cache = cache)
  expect_prepared_study(study, shared_path("studies/bsubtilis"))

  damaged <- file.path(cache, cached_files(cache)[1])
  writeLines("damaged", damaged)
  expect_match(said_by(load_study("bsubtilis", mirror = server$address, cache = cache)), "1 file")

  server$stop()
  changed <- quiet_study("bsubtilis", hold_out = "none", mirror = server$address, cache = cache)
  expect_false(any(changed$data$pairs$held_out))
  expect_identical(changed[-1], study[-1])
  expect_fails_with(load_study("human", mirror = server$address, cache = cache), "offline")
  expect_length(cached_files(cache), 14)
})

test_that("a missing, corrupt or interrupted download never enters the cache", {
  mirror <- withr::local_tempdir()
  cache <- withr::local_tempdir()
  address <- local_server(mirror)$address
  expect_fails_with(load_study("human", mirror = mirror, cache = cache), "`mirror` has no file")
  expect_fails_with(load_study("human", mirror = address, cache = cache), "download.*404")

  manifest <- study_table("manifest")
  first <- file_sources(manifest[manifest$study == "human", ], mirror)[1]
  dir.create(dirname(first), recursive = TRUE)
  writeLines("the start of a file", first)
  for (source in c(mirror, address)) {
    expect_fails_with(load_study("human", mirror = source, cache = cache), "checksum")
  }
  expect_length(cached_files(cache), 0)

  interrupted <- fetch_file
  start_only <- function(address, path, call) {
    writeLines("the start of a file", path)
    rlang::interrupt()
  }
  environment(interrupted) <- rlang::env(environment(fetch_file), download = start_only)
  result <- tryCatch(interrupted(address, file.path(cache, "x"), "", NULL), interrupt = class)
  expect_true("interrupt" %in% result)
  expect_length(cached_files(cache), 0)
})

test_that("public addresses are pinned to a commit, and arguments are checked", {
  expect_match(
    file_sources(study_table("manifest"), NULL),
    "^https://raw.githubusercontent.com/[^/]+/[^/]+/[0-9a-f]{40}/[-A-Za-z0-9_./]+$"
  )
  folder <- withr::local_tempdir()
  expect_fails_with(load_study("yest", mirror = folder, cache = folder), "`name`.*yeast")
  expect_fails_with(load_study("yeast", mirror = 1, cache = folder), "`mirror`")
  expect_fails_with(load_study("yeast", mirror = folder, cache = text_file("")), "`cache`")
})
