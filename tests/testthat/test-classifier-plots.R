test_that("each plot shows the numbers of its table", {
  y <- rep(0:1, 30)
  x <- withr::with_seed(1, shifted_cases(y))
  for (table in list(tune_rewklr(x, y, rounds = 2), learning_curve(x, y, rounds = 1))) {
    expect_setequal(ggplot2::layer_data(plot(table), 2)$y, table$accuracy)
  }
  study <- small_compendium
  recall <- classifier_recall(small_classifier(gold = study$gold[1:40, ]), study$gold)
  expect_setequal(ggplot2::layer_data(plot(recall))$y, c(recall$recall, recall$chance))
  rated <- suppressMessages(evaluate_classifier(study$x, study$gold, folds = 2, landmarks = 20))
  shown <- ggplot2::layer_data(ggplot2::autoplot(rated), 2)$x
  expect_setequal(shown, c(rated$auroc, rated$aupr, rated$auroc_matched))
})
