# Fits that the tests of using a fit share, each made once.

once <- function(make) {
  made <- NULL
  function() made <<- made %||% make()
}

toy_study <- once(function() simulate_time_course(regulators = 18, targets = 16, seed = 1))

fit_toy <- function(rule = rule_validated(), data = toy_study()$data,
                    targets = toy_study()$targets) {
  suppressMessages(find_sets(data, toy_study()$regulators, targets, rule, seed = 1))
}

toy_fit <- once(fit_toy)

# Regulators are targets too.
looped_fit <- once(function() fit_toy(rule_published(learner_forest(20)), targets = NULL))

empty_fit <- once(function() {
  x <- toy_study()$expression
  x["gene01", ] <- 1
  fit_toy(data = time_course(x, toy_study()$samples, normalize = "none"), targets = "gene01")
})

awkward_names <- c(
  "E(spl)m3-HLH", "a<b>&\"c\"", "=SUM(1)", "</script><img src=x onerror=alert(1)>", "{x} \\1 %s",
  "NA", "\u03b2-cat \u00e9", "__proto__", "<!--"
)

# Three targets and their six regulators have awkward names.
awkward_fit <- once(function() {
  study <- toy_study()
  truth <- study$truth[1:3, ]
  renamed <- unique(c(truth$target, truth$first, truth$second, study$regulators))
  renamed <- renamed[seq_along(awkward_names)]
  x <- study$expression
  ids <- stats::setNames(rownames(x), rownames(x))
  ids[renamed] <- awkward_names
  rownames(x) <- unname(ids)
  tc <- time_course(x, study$samples, normalize = "none")
  find_sets(tc, unname(ids[study$regulators]), unname(ids[study$targets]), seed = 1)
})
