// The search for one target's disjoint sets, under any rule and any learner.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "search/target.h"

namespace regsets {

struct RegulatorSet {
  std::shared_ptr<Model> model;  // null when there is no further set
  std::vector<int> signs;
};

// A rule at work on one target.
class SetFinder {
 public:
  virtual ~SetFinder() = default;

  // The first call gets all candidates, and each later one those that no set has taken.
  virtual RegulatorSet next_set(const Columns& pool) = 0;
};

// Hands over each set as it is found, so that its trees need not be kept.
void find_disjoint_sets(SetFinder& finder, Columns pool,
                        const std::function<void(RegulatorSet)>& receive);

// The model's most important regulators, in ascending order. All of `kept` are among them.
Columns most_important(const Model& model, std::size_t count, const Columns& kept = {});

}  // namespace regsets
