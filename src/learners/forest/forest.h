// A random forest for regression, made for hundreds of small forests on one matrix.
#pragma once

#include "learners/forest/ranks.h"
#include "learners/forest/trees.h"
#include "learners/learner.h"

namespace regsets {

struct ForestOptions {
  int trees = 100;
  int min_leaf = 1;       // distinct pairs
  std::vector<int> mtry;  // candidates at a node, by the number of regulators less one
  bool allow_avx2 = true;
};

class ForestModel : public Model {
 public:
  Values predict(const MatrixView& x) const override { return trees.predict(x); }

  Trees trees;
};

class ForestLearner : public Learner {
 public:
  ForestLearner(const MatrixView& x, ForestOptions options, const Runner& run)
      : ranks_(x, run), options_(std::move(options)) {}

  std::unique_ptr<Trainer> trainer(const Values& response, std::uint64_t key) const override;

 private:
  RankTable ranks_;
  ForestOptions options_;
};

// How often a tree's bootstrap draws each pair. All forests with one key share their bootstraps.
void draw_bootstrap(std::uint64_t key, int tree, std::vector<std::uint16_t>& weights);

}  // namespace regsets
