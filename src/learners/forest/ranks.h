// Trees only compare values, so each regulator is ranked once for the whole run.
#pragma once

#include <cstdint>
#include <vector>

#include "learners/learner.h"
#include "runtime/parallel.h"
#include "runtime/random.h"

namespace regsets {

// A rank, moved to the top of its 16 bits and offset to compare as a signed number.
using Rank = std::int16_t;

constexpr std::size_t kMaxPairs = 65535;
constexpr std::size_t kMaxCells = 1'000'000'000;  // keeps offsets within 32 bits
constexpr int kShortRankBits = 10;

class RankTable {
 public:
  RankTable(const MatrixView& x, const Runner& run);

  const MatrixView& values() const { return x_; }
  std::size_t rows() const { return x_.rows; }
  std::size_t padded_rows() const { return padded_rows_; }
  bool has_short_ranks() const { return x_.rows <= (1U << kShortRankBits); }
  const Rank* column(std::size_t index) const { return &ranks_[index * padded_rows_]; }

  // A value that `lower` does not exceed and `upper` does, midway between them.
  double threshold(std::size_t index, int lower, int upper) const {
    const double* distinct = &distinct_[index * x_.rows];
    const double below = distinct[(lower - INT16_MIN) >> shift_];
    const double above = distinct[(upper - INT16_MIN) >> shift_];
    const double middle = below / 2 + above / 2;
    return middle < above ? middle : below;
  }

 private:
  void rank_column(std::size_t col);

  MatrixView x_;
  std::size_t padded_rows_;
  int shift_;
  std::vector<Rank> ranks_;
  Values distinct_;
};

// One forest's regulators in random order, stored pair by pair. A node's candidates are a window
// of neighbours, so one load reads a vector of them, where scattered ones would need a gather.
// The order wraps around, which makes every window equally likely.
class ShuffledRanks {
 public:
  explicit ShuffledRanks(const RankTable& table) : table_(table) {}

  void reset(const Columns& columns, std::size_t window);
  void shuffle(Random& random);

  const Rank* data() const { return ranks_.data(); }
  std::size_t stride() const { return stride_; }
  std::size_t cells() const { return stride_ * table_.rows(); }

  // Which of the forest's columns stands at a place.
  int member(std::size_t place) const { return members_[place]; }

 private:
  const RankTable& table_;
  const Columns* columns_ = nullptr;
  std::size_t stride_ = 0;
  std::vector<int> order_;
  std::vector<int> members_;
  std::vector<Rank> ranks_;
};

}  // namespace regsets
