// Resampling tests of paired differences. All columns share the same resamples.
#pragma once

#include <cstdint>
#include <vector>

#include "learners/learner.h"
#include "runtime/parallel.h"

namespace regsets {

struct Resampling {
  std::size_t count;
  double confidence;
  std::uint64_t key;
};

struct PairedTest {
  double p_value;
  double low;
  double high;
};

// Whether the sign-flip test goes through every assignment of signs.
bool is_exact(std::size_t rows, const Resampling& resampling);

// For each column, the two-sided sign-flip test and a bias-corrected bootstrap interval for its
// mean.
std::vector<PairedTest> test_means(const MatrixView& differences, const Resampling& resampling,
                                   const Runner& run);

// For each column, the same test and an interval for its sum: the values that the test would not
// reject, were each row to give up its share of them. `shares` are positive and add up to one.
// Unlike the bootstrap, this holds its level with a handful of rows.
std::vector<PairedTest> test_sums(const MatrixView& parts, const Values& shares,
                                  const Resampling& resampling, const Runner& run);

}  // namespace regsets
