// Turns R's description of a learner into the learner itself.
#pragma once

#include <Rcpp.h>

#include "learners/learner.h"
#include "runtime/parallel.h"

namespace regsets {

// The view lasts only as long as R keeps the matrix, which must already hold doubles.
inline MatrixView as_view(SEXP matrix) {
  if (TYPEOF(matrix) != REALSXP) Rcpp::stop("a matrix of doubles is needed");
  return {REAL(matrix), static_cast<std::size_t>(Rf_nrows(matrix)),
          static_cast<std::size_t>(Rf_ncols(matrix))};
}

// R counts from one.
Columns as_columns(SEXP numbers);
Rcpp::IntegerVector wrap_columns(const Columns& columns);

// `spec` comes from learner_spec(). A custom learner calls R, so it needs a runner with no threads.
std::unique_ptr<Learner> as_learner(const Rcpp::List& spec, const MatrixView& x, const Runner& run);

bool is_custom(const Model& model);

// What a custom learner's `fit` gave.
SEXP r_model(const Model& custom);

}  // namespace regsets
