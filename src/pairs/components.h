// Principal components of standardised columns.
#pragma once

#include <RcppArmadillo.h>

#include <algorithm>
#include <stdexcept>

namespace regsets {

// Gives the matrix that takes rows of `x` to their first components, or to as many as vary. They
// are not centred, since only the distances between rows are used.
inline arma::mat principal_projection(const arma::mat& x, arma::uword components) {
  const arma::vec spread = arma::stddev(x).t();
  const arma::uvec varying = arma::find(spread > 1e-10 * arma::max(arma::abs(x)).t());
  arma::mat projection(x.n_cols, 0);
  if (varying.is_empty()) return projection;

  arma::mat scaled = x.cols(varying);
  scaled.each_row() -= arma::mean(scaled);
  scaled.each_row() /= spread(varying).t();
  arma::vec variances;
  arma::mat axes;
  if (!arma::eig_sym(variances, axes, scaled.t() * scaled)) {
    throw std::runtime_error("The principal components could not be found.");
  }
  const arma::uword rank = arma::accu(variances > 1e-12 * variances.max());
  projection.zeros(x.n_cols, std::min(components, rank));
  axes.each_col() /= spread(varying);
  projection.rows(varying) = arma::fliplr(axes.tail_cols(projection.n_cols));
  return projection;
}

}  // namespace regsets
