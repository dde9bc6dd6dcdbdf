drawn <- function(picture) ggplot2::ggplot_build(picture)$data

drawn_text <- function(picture) unlist(lapply(drawn(picture), `[[`, "label"))

test_that("the network has every member, coloured by sign and faint for a profile", {
  fit <- toy_fit()
  fit$targets$evidence[fit$targets$target %in% c("gene01", "gene02")] <- c("specific", "profile")
  members <- tidy(fit)[tidy(fit)$target %in% c("gene01", "gene02"), ]
  picture <- plot(fit, targets = c("gene01", "gene02"))
  edges <- drawn(picture)[[1]]
  expect_identical(edges$colour, c("#D55E00", "#777777", "#0072B2")[members$sign + 2])
  expect_identical(edges$alpha < 0.5, members$evidence == "profile")
  regulators <- drawn(picture)[[6]]
  expect_identical(regulators$label[match(edges$y, regulators$y)], members$regulator)
})

test_that("a shared set is marked", {
  shared <- shared_sets(looped_fit())
  picture <- plot(looped_fit(), shared$target[1:2], max_sets = 20)
  expect_equal(sum(drawn_text(picture) == "shared #1"), 2)
})

test_that("of 100 sets the best are shown, and the caption says so", {
  fit <- toy_fit()
  fit$regulators <- paste0("R", 1:300)
  fit$sets <- new_sets("gene01", 1:100, 3L, 100:1 / 100)
  fit$members <- new_members(fit$sets, fit$regulators, 300:1, 1L)
  picture <- plot(fit, "gene01")
  expect_match(picture$labels$caption, "best 10 of 100 sets")
  expect_setequal(drawn(picture)[[4]]$label, c(1, 92:100))
})

test_that("the picture over time shows what predict() gives", {
  points <- plot(toy_fit(), "gene02", type = "time")$data
  points <- points[points$held_out, ]
  expected <- predict(toy_fit(), targets = "gene02")
  expected <- expected[match(points$to, expected$to), ]
  expect_identical(points[c("observed", "prediction")], expected[c("observed", "prediction")])
})

test_that("the ends of a response curve are what perturb() gives", {
  curves <- plot(toy_fit(), "gene01", type = "response")$data
  last <- curves[25, ]
  expect_equal(perturb(toy_fit(), last, "gene01")$prediction[last$set], last$prediction)
})

test_that("every picture draws awkward names as they are, and a fit with no set", {
  withr::local_pdf(NULL)
  fit <- awkward_fit()
  expect_true(all(awkward_names[1:4] %in% drawn_text(plot(fit, awkward_names[1:3]))))
  for (type in c("network", "time", "response")) {
    expect_s3_class(ggplot2::ggplotGrob(autoplot(toy_fit(), type = type)), "gtable")
    expect_match(drawn_text(plot(empty_fit(), type = type)), "No set")
  }
  panels <- ggplot2::ggplot_build(plot(fit, "=SUM(1)", type = "time"))$layout$layout
  expect_match(as.character(panels$target), "=SUM(1)\n(", fixed = TRUE)
})
