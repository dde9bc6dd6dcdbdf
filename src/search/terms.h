// Regulators as the terms of a linear model: each alone, squared, or times another.
#pragma once

#include <cmath>
#include <vector>

#include "learners/learner.h"
#include "runtime/parallel.h"
#include "stats/regression.h"

namespace regsets {

struct Term {
  static constexpr int kAlone = -1;
  int first;
  int second = kAlone;  // equal to `first` in a square

  bool is_product() const { return second != kAlone && second != first; }
};

// Columns in single precision, stored in blocks that lie row by row, so that inner products with
// many columns fill whole vectors.
class FloatColumns {
 public:
  FloatColumns(std::size_t rows, std::size_t cols)
      : rows_(rows), values_(rows * ((cols + kBlock - 1) / kBlock * kBlock)) {}

  void set(std::size_t col, const Values& values);
  Values get(std::size_t col) const;

  // The inner product of `vector` with each of `columns`.
  Values products(const Columns& columns, const Values& vector) const;

 private:
  static constexpr std::size_t kBlock = 32;

  std::size_t start(std::size_t col) const { return col / kBlock * kBlock * rows_ + col % kBlock; }

  std::size_t rows_;
  std::vector<float> values_;
};

// Every regulator's terms, free of one nuisance and of unit length.
class TermTable {
 public:
  // `background` names genes that show how large chance correlations are in this design.
  TermTable(const MatrixView& x, Nuisance nuisance, const Runner& run,
            const Columns& background = {});

  Values values(Term term) const;

  // With each background gene, for a vector of unit length.
  Values background_correlations(const Values& vector) const {
    return background_.products(background_columns_, vector);
  }

  const Nuisance& nuisance() const { return nuisance_; }
  const FloatColumns& centred() const { return centred_; }
  const FloatColumns& linear() const { return linear_; }
  const FloatColumns& squares() const { return squares_; }

 private:
  Values product(Term term) const;

  Nuisance nuisance_;
  FloatColumns centred_;  // the factors of products, which still hold the nuisance
  FloatColumns linear_;
  FloatColumns squares_;
  FloatColumns background_;
  Columns background_columns_;
};

// How much each column of a table would add to a regression, kept current as that grows.
class ColumnEffects {
 public:
  ColumnEffects(const FloatColumns& table, const Columns& columns, const Regression& regression);

  // Takes in the term that the regression has just added with this effect.
  void update(const Values& direction, double effect);

  // What Regression::add() would give for the column at this place.
  double effect(std::size_t place) const {
    return novelty_[place] > 1e-4 ? overlap_[place] / std::sqrt(novelty_[place]) : 0;
  }

 private:
  const FloatColumns& table_;
  const Columns& columns_;
  Values overlap_;
  Values novelty_;
};

// +1 or -1 for a monotone effect, and 0 where curvature or interaction clearly outweighs the slope.
// `curved` is the sum of squares that so many curved terms add, of the `unexplained` before them.
int sign_of_effect(double slope_effect, double curved, double terms, double unexplained, double df);

}  // namespace regsets
