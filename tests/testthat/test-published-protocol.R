published <- small_classifier(protocol = "published")

test_that("the non-edges are the least correlated pairs", {
  data <- published$data
  strength <- abs(cor(t(2^small_compendium$x) / colMeans(2^small_compendium$x)))
  strength <- strength[data$probes, data$probes]
  weakest <- which(strength == min(strength), arr.ind = TRUE)[1, ]
  known <- data.frame(from = weakest[1], to = weakest[2])
  found <- withr::with_seed(1, least_correlated(data, known, 40, block_size = 7))
  expect_equal(sort(strength[as.matrix(found)]), sort(strength[upper.tri(strength)])[2:41])
})

test_that("the confusion matrix is on pairs that training did not see", {
  test <- classifier_accuracy(published)
  expect_equal(as.vector(table(published$training$is_edge)), c(33, 33))
  expect_equal(c(test$tp + test$fn, test$fp + test$tn), rep(27, 4))
  expect_equal(test$ppv, test$tp / (test$tp + test$fp))
  expect_equal(test$npv, test$tn / (test$tn + test$fn))
  expect_equal(test$accuracy, (test$tp + test$tn) / 54)
  expect_gt(test$accuracy[1], 0.8)
  expect_equal(published$model$fit$sigma, with(published$model$tuning, sigma[best]))
  expect_output(print(published), "for correlation alone")
  expect_error(classifier_accuracy(small_classifier()), "published protocol")
})

test_that("recall leaves out the training edges, and comes with its chance level", {
  gold <- small_compendium$gold
  recall <- classifier_recall(published, list(gold = gold), list(tf = c("R1", "R2")), seed = 1)
  trained <- name_pairs(published$data, published$training, NULL)
  unseen <- gold[!pair_names(gold) %in% pair_names(trained), ]
  expect_equal(recall$n, c(27, 2))
  expect_equal(recall$recall, c(mean(predict(published, unseen)$probability > 0.5), 1))
  expect_lt(recall$chance[1], recall$recall[1])
  expect_equal(classifier_recall(small_classifier(), gold)$recall, NA_real_)
  expect_error(classifier_recall(published), "Give `networks`")
})
