// Rare-event weighted kernel logistic regression.
#pragma once

#include <RcppArmadillo.h>

#include <memory>

#include "pairs/workers.h"

namespace regsets {

// Between the rows of `x` and those of `landmarks`, with a column for each row of `x`.
arma::mat squared_distances(const arma::mat& x, const arma::mat& landmarks);

// A function of the rows: an intercept, coefficients in some basis, and its value at each row.
// NOLINTNEXTLINE(bugprone-exception-escape): moving an Armadillo matrix may allocate.
struct Expansion {
  double intercept = 0;
  arma::vec coefficients;
  arma::vec link;
};

// The functions that a fit may use, and the penalised least squares on them.
class KernelBasis {
 public:
  virtual ~KernelBasis() = default;
  virtual arma::uword size() const = 0;
  // The squared norm of the function, without its intercept.
  virtual double norm(const Expansion& f) const = 0;
  // Sets the second derivatives, of each row's loss and of the penalty, for the calls below.
  virtual void set_curvature(const arma::vec& curvature, double lambda) = 0;
  // Newton's step from `coefficients`, where each row's likelihood has the slope `residual`.
  virtual Expansion step(const arma::vec& residual, const arma::vec& coefficients) const = 0;
  // The diagonal of the hat matrix.
  virtual arma::vec leverage() const = 0;
  // The weight of each landmark's kernel.
  virtual arma::vec alpha(const Expansion& f) const = 0;
};

// `landmarks` are the rows that `distances` was measured to. If they are all the rows, in order,
// the basis is exact. Otherwise it is Nystrom's.
std::unique_ptr<KernelBasis> make_basis(arma::mat distances, const arma::uvec& landmarks,
                                        double sigma, const Workers& workers);

struct RewklrOptions {
  double lambda;
  // The population's share of events.
  double tau;
  bool bias_correction;
  int max_iterations;
};

// NOLINTNEXTLINE(bugprone-exception-escape): moving an Armadillo matrix may allocate.
struct RewklrFit {
  Expansion model;
  int iterations = 0;
  bool converged = false;
};

// `counts` says how often each row is in the sample. A row that is not still gets its link.
RewklrFit fit_rewklr(KernelBasis& basis, const arma::vec& y, const arma::vec& counts,
                     const RewklrOptions& options, const Workers& workers);

}  // namespace regsets
