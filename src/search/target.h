// One target's data, and the forecast that turns a learner's output into its next level.
#pragma once

#include <cstdint>
#include <memory>

#include "learners/learner.h"

namespace regsets {

// The target's level at the start of some pairs. Both are empty where there is no lag.
struct Levels {
  Values own;
  Values pooled;  // the mean over the pair's replicates
};

struct Target {
  Values next;
  Levels current;
  Levels held_out;
  Columns candidates;
  std::uint64_t key;
};

// The learner predicts what the current level does not carry over. The default carries nothing.
struct Forecast {
  double carry = 0;      // of the replicates' mean level
  double deviation = 0;  // carry-over of the difference from that mean
  double weight = 1;     // of the model, against the mean level staying as it is

  Values response(const Target& target) const {
    Values values = target.next;
    const auto& [own, pooled] = target.current;
    for (std::size_t i = 0; i < own.size(); ++i) {
      values[i] -= carry * pooled[i] + deviation * (own[i] - pooled[i]);
    }
    return values;
  }

  Values next_level(const Model& model, const MatrixView& x, const Levels& levels) const {
    Values values = model.predict(x);
    const auto& [own, pooled] = levels;
    for (std::size_t i = 0; i < own.size(); ++i) {
      values[i] = weight * (values[i] + carry * pooled[i]) + (1 - weight) * pooled[i] +
                  deviation * (own[i] - pooled[i]);
    }
    return values;
  }
};

}  // namespace regsets
