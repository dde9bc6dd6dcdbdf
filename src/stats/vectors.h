// Sums over vectors. They stay clear of BLAS, which not every build allows on several threads.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

namespace regsets {

// Independent partial sums let the compiler use vectors, in an order that is always the same.
inline double dot(const double* a, const double* b, std::size_t size) {
  constexpr std::size_t kWays = 8;
  double sums[kWays] = {};
  std::size_t i = 0;
  for (; i + kWays <= size; i += kWays) {
#pragma GCC unroll 8
    for (std::size_t way = 0; way < kWays; ++way) sums[way] += a[i + way] * b[i + way];
  }
  double total = 0;
  for (; i < size; ++i) total += a[i] * b[i];
#pragma GCC unroll 4
  for (std::size_t way = 0; way < kWays / 2; ++way) total += sums[way] + sums[way + kWays / 2];
  return total;
}

inline double dot(const std::vector<double>& a, const std::vector<double>& b) {
  return dot(a.data(), b.data(), a.size());
}

// to += factor * from
inline void add_multiple(double* to, double factor, const double* from, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) to[i] += factor * from[i];
}

inline double mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

// The value with `share` of the others below it. There must be at least one.
inline double quantile(std::vector<double> values, double share) {
  const auto place = static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
  std::nth_element(values.begin(), values.begin() + place, values.end());
  return values[place];
}

inline std::vector<double> squared_errors(const std::vector<double>& observed,
                                          std::vector<double> predicted) {
  for (std::size_t i = 0; i < observed.size(); ++i) {
    predicted[i] = (observed[i] - predicted[i]) * (observed[i] - predicted[i]);
  }
  return predicted;
}

}  // namespace regsets
