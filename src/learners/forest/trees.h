// Grown trees, and the way of a pair from root to leaf.
#pragma once

#include <cstdint>
#include <vector>

#include "learners/learner.h"

namespace regsets {

struct Node {
  double value;  // the threshold, or a leaf's prediction
  std::int32_t column;
  std::uint32_t left;  // zero in a leaf; the right child follows the left one
};

// A row of a matrix on its way down a tree.
struct Descent {
  std::uint32_t node;
  std::uint32_t row;
};

struct Trees {
  std::vector<Node> nodes;
  std::vector<std::uint32_t> roots;

  // Moves every descent to its leaf.
  void descend(const MatrixView& x, std::vector<Descent>& descents) const;

  Values predict(const MatrixView& x) const;
};

}  // namespace regsets
