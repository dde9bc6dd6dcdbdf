// The moments of gene pairs as matrix products of powers, and the features that are made of them.
#pragma once

#include <RcppArmadillo.h>

#include <vector>

#include "pairs/kernel_sum.h"
#include "pairs/workers.h"

namespace regsets {

// One feature. With both numbers above 0, it is the mixed moment with those powers. With one, it is
// that gene's own feature of this number. With none, it is 1.
struct Term {
  arma::uword regulator;
  arma::uword target;
};

struct FeatureRecipe {
  // Samples by genes.
  MatrixView values;
  // Genes by their own features.
  MatrixView own;
  std::vector<Term> terms;
  // Whether the mixed moments go through asinh.
  bool compress;
};

struct PairList {
  // Columns of the recipe's values.
  arma::uvec regulators;
  arma::uvec targets;
  // Whether the results go on with the same pairs reversed, whose moments come free.
  bool both_ways;
  // Further features, with a row for each result.
  MatrixView extra;

  arma::uword results() const { return regulators.n_elem * (both_ways ? 2 : 1); }
};

// Fills `features`, which has a row for each result: the terms, then the extra features.
void write_features(const FeatureRecipe& recipe, const PairList& pairs, arma::mat& features,
                    const Workers& workers);

// Writes `model` at each result's features times `projection`, holding one tile's at a time.
void score_pairs(const FeatureRecipe& recipe, const PairList& pairs, const arma::mat& projection,
                 const KernelSum& model, double* scores, const Workers& workers);

}  // namespace regsets
