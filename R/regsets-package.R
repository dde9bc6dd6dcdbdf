#' @keywords internal
#' @useDynLib regsets, .registration = TRUE
#' @importFrom Rcpp sourceCpp
#' @importFrom RcppParallel RcppParallelLibs
#' @importFrom rlang .data %||% caller_arg caller_env
"_PACKAGE"
