// Least squares, one term at a time, and the effects of the design that go out first.
#pragma once

#include <utility>
#include <vector>

#include "learners/learner.h"

namespace regsets {

// Each level has a mean of its own and, where `trend` is given, a slope along it.
struct Factor {
  std::vector<int> level;  // of each pair, from zero
  Values trend;            // centred and of unit length within each level
};

// Effects that explain nothing about regulators, such as batches or the mean at each time.
class Nuisance {
 public:
  // `df` is what remains of the pairs' degrees of freedom.
  Nuisance(std::vector<Factor> factors, double df);

  void remove(Values& values) const;

  // As remove(), but also pulls in outliers, so that no single pair can carry a test.
  Values clean(Values values) const;

  // For each pair, the mean square of the values in its level of the first factor.
  Values local_variance(const Values& values) const;

  double df() const { return df_; }

  // Exact when there is one factor without a trend.
  double leverage(std::size_t pair) const { return 1 / sizes_[0][factors_[0].level[pair]]; }

 private:
  double remove_factor(std::size_t index, Values& values) const;

  std::vector<Factor> factors_;
  std::vector<Values> sizes_;
  double df_;
};

// Limits values to a few typical distances from their centre.
void pull_in_outliers(Values& values);

// Scales to unit length. Zeros stay zeros.
void normalize(Values& values);

class Regression {
 public:
  explicit Regression(Values response) : residual_(std::move(response)) {}

  // Gives the term's signed effect, whose square is the sum of squares that it explains. A term
  // that earlier ones already span is left out, and gives zero.
  double add(Values term);

  // The part of a term that is new.
  Values beyond(Values term) const;

  const Values& residual() const { return residual_; }
  double unexplained() const;
  const std::vector<Values>& basis() const { return basis_; }

 private:
  Values residual_;
  std::vector<Values> basis_;
};

}  // namespace regsets
