classifier <- small_classifier()
all_genes <- rownames(small_compendium$x)

test_that("blocks cover each ordered pair once, with the score that it has alone", {
  withr::local_seed(1)
  for (round in 1:5) {
    regulators <- sort(sample(80, sample(2:80, 1)))
    targets <- sort(sample(80, sample(2:80, 1)))
    found <- score_blocks(classifier, pair_blocks(regulators, targets, size = 9), Inf, NULL, 2)
    wanted <- pair_names(every_pair(regulators, targets))
    expect_equal(sort(paste(found$from, found$to)), sort(wanted))
    expect_equal(found$score, pair_links(classifier, found, 1))
    top <- score_blocks(classifier, pair_blocks(regulators, targets, size = 9), 7, NULL, 1)
    expect_equal(top, head(found, 7))
  }
})

test_that("the best pairs are scored among all that were candidates", {
  listed <- predict(classifier, every_pair(all_genes))
  top <- predict(classifier, top = 25)
  expect_s3_class(top, "regsets_edges")
  expect_named(top, c("regulator", "target", "probability"))
  expect_equal(pair_names(top), pair_names(listed)[order(-listed$probability)[1:25]])
  expect_equal(score_edges(top, small_compendium$gold)$n_pairs, 80 * 79)
})

test_that("a file receives every pair", {
  expected <- predict(classifier, top = Inf)
  for (extension in c(".tsv", ".csv.gz")) {
    path <- withr::local_tempfile(fileext = extension)
    score_blocks(classifier, pair_blocks(1:80, 1:80, size = 30), 1, path, 1)
    read <- function() read.delim(path, sep = if (extension == ".tsv") "\t" else ",")
    expect_equal(sort(read()$probability, decreasing = TRUE), expected$probability)
    expect_equal(nrow(predict(classifier, top = 2, regulators = "R1", file = path)), 2)
    expect_setequal(pair_names(read()), pair_names(every_pair("R1", all_genes)))
  }
})

test_that("direction gives three probabilities that mirror when a pair is turned", {
  gold <- small_compendium$gold
  ahead <- predict(classifier, gold, type = "direction")
  back <- predict(classifier, cbind(gold$target, gold$regulator), type = "direction")
  expect_equal(ahead$forward + ahead$reverse + ahead$none, rep(1, 60))
  expect_equal(ahead$forward, back$reverse)
  expect_gt(mean(ahead$forward > ahead$reverse), 0.8)
})

test_that("pairs that cannot be scored are reported", {
  pairs <- cbind("R1", c("G1", "R1", "{x}"))
  expect_message(found <- predict(classifier, pairs), "2 pairs.*\\{x\\}")
  expect_equal(found$target, "G1")
  expect_error(predict(classifier, pairs[2:3, ]), "None of the `pairs`")
  expect_error(predict(classifier, pairs, top = 1), "cannot go with")
  expect_error(predict(classifier, type = "direction"), "needs `pairs`")
  expect_equal(nrow(predict(classifier, regulators = "R1", targets = "R1")), 0)
})

test_that("the scores limit the regulators of find_sets()", {
  best <- predict(classifier, regulators = paste0("R", 1:6), targets = c("G1", "G2"), top = 6)
  data <- suppressMessages(steady_state(small_compendium$x))
  fit <- suppressMessages(find_sets(data, best, c("G1", "G2"), seed = 1, threads = 1))
  is_allowed <- pair_names(generics::tidy(fit)) %in% pair_names(best)
  expect_true(length(is_allowed) > 0 && all(is_allowed))
})
