#' Read a network
#'
#' @param path Text: the path of a table with the columns `regulator` and `target`.
#' @return A tibble of class `regsets_edges`.
#' @export
read_network <- function(path) {
  check_string(path)
  edges <- check_columns(read_text_table(path), c("regulator", "target"), "path")
  tibble::new_tibble(unique(edges[c("regulator", "target")]), class = "regsets_edges")
}
