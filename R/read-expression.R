#' Read an expression table
#'
#' @param path Text: the path of a TSV or CSV file with gene ids in its first column.
#' @return A numeric matrix with genes in rows.
#' @export
read_expression <- function(path) {
  check_string(path)
  frame_to_matrix(read_text_table(path, list(character = 1)), "path", rlang::current_env())
}

read_text_table <- function(path, classes = "character") {
  data.table::fread(
    text = readLines(path), header = TRUE, colClasses = classes, na.strings = NULL,
    integer64 = "double", data.table = FALSE
  )
}

frame_to_matrix <- function(x, arg, call) {
  x <- as.data.frame(x)
  if (is.numeric(x[[1]])) {
    return(as_numeric_matrix(as.matrix(x), arg, call))
  }
  values <- as.matrix(x[-1])
  rownames(values) <- as_text(x[[1]])
  as_numeric_matrix(values, arg, call)
}

read_sample_sheet <- function(path, call) {
  read_text_table(path)
}

read_gene_list <- function(path, genes, call) {
  trim(readLines(path, warn = FALSE))
}
