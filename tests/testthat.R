library(testthat)
library(regsets)

test_check("regsets")
