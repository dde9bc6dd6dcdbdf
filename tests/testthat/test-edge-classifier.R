compendium <- small_compendium$x
planted <- small_compendium$gold

test_that("edges that were kept from training rank first, at about the right rate", {
  classifier <- small_classifier(gold = planted[planted$regulator != "R1", ])
  scores <- predict(classifier, regulators = "R1", top = Inf)
  expect_gt(score_edges(scores, planted)$auroc, 0.95)
  known <- predict(classifier, regulators = paste0("R", 2:6), top = Inf)
  expect_equal(mean(known$probability) / (10 / 79), 1, tolerance = 0.15)
  expect_output(print(classifier), "validated protocol: 80 genes, 50 samples")
})

test_that("the order of genes and edges, and the container, change nothing", {
  expected <- predict(small_classifier(), planted)
  expect_equal(predict(small_classifier(compendium[80:1, ], planted[60:1, ]), planted), expected)
  prepared <- suppressMessages(steady_state(compendium))
  expect_equal(predict(unserialize(serialize(small_classifier(prepared), NULL)), planted), expected)
})

test_that("counts of unequal depth are normalised", {
  counts <- withr::with_seed(1, {
    means <- 2^compendium * rep(runif(50, 0.2, 5), each = 80)
    array(rpois(length(means), means), dim(means), dimnames(means))
  })
  classifier <- small_classifier(rbind(counts, silent = 0L), planted[planted$regulator != "R1", ])
  expect_gt(score_edges(predict(classifier, regulators = "R1"), planted)$auroc, 0.9)
  expect_equal(classifier$data$left_out, "silent")
})

test_that("two probes of one gene are never trained on or scored", {
  twins <- compendium[c("R1", "G1"), ] + withr::with_seed(1, rnorm(100, sd = 0.1))
  x <- rbind(compendium, twins)
  for (protocol in c("validated", "published")) {
    classifier <- small_classifier(x, protocol = protocol, sigma = 5, lambda = 0.1)
    gene <- classifier$data$gene
    expect_false(any(gene[classifier$training$from] == gene[classifier$training$to]))
    scores <- predict(classifier, top = Inf)
    expect_equal(nrow(scores), 82 * 81 - 4)
    expect_false(any(scores$regulator == scores$target))
  }
  genes <- stats::setNames(rownames(x), paste0("p", 1:82))
  rownames(x) <- names(genes)
  classifier <- small_classifier(x, genes = rev(genes))
  found <- predict(classifier, cbind(c("R1", "p2"), "G1"))
  expect_equal(
    paste(found$regulator_probe, found$target_probe),
    c("p1 p7", "p1 p82", "p81 p7", "p81 p82", "p2 p7", "p2 p82")
  )
  expect_error(small_classifier(x, genes = c("a", "b")), "one gene for each row")
})

test_that("constant genes are listed and left out", {
  x <- rbind(compendium, flat = 7)
  messages <- capture_messages(classifier <- edge_classifier(x, planted, landmarks = 20))
  expect_match(messages, "constant.*flat", all = FALSE)
  expect_true(all(is.finite(predict(classifier, top = Inf)$probability)))
  expect_equal(small_classifier(x, protocol = "published", lambda = 1)$data$left_out, "flat")
})

test_that("input that cannot train a classifier is named", {
  expect_error(small_classifier(replace(compendium, 2, NA)), "R2")
  expect_error(small_classifier(t(compendium)), "genes must be in rows")
  expect_error(small_classifier(compendium[, 1:3]), "3 samples")
  lower <- as.data.frame(lapply(planted, tolower))
  expect_error(small_classifier(gold = lower), "No edge.*letter case")
  expect_error(small_classifier(gold = planted[1:3, ]), "3 edges")
  expect_error(small_classifier(gold = every_pair("R1", rownames(compendium))), "0 non-edges")
  expect_error(small_classifier(protocol = "other"), "`protocol`")
})
