#include "stats/paired.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "runtime/random.h"
#include "stats/vectors.h"

namespace regsets {
namespace {

constexpr std::size_t kAlwaysExact = 16;
constexpr std::size_t kResamplesInTask = 256;
constexpr std::size_t kResamplesInCache = 4;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

using ColumnList = std::vector<const double*>;

ColumnList columns_of(const MatrixView& matrix) {
  ColumnList columns;
  for (std::size_t col = 0; col < matrix.cols; ++col) columns.push_back(matrix.column(col));
  return columns;
}

// For each column, its sum under the row weights that `weigh(resample, weights)` writes.
template <typename Weigh>
std::vector<Values> weighted_sums(const ColumnList& columns, std::size_t rows, std::size_t count,
                                  const Runner& run, const Weigh& weigh) {
  std::vector<Values> sums(columns.size(), Values(count));
  run((count + kResamplesInTask - 1) / kResamplesInTask, [&](std::size_t task, std::size_t) {
    Values weights(rows * kResamplesInCache);
    const std::size_t end = std::min(count, (task + 1) * kResamplesInTask);
    for (std::size_t first = task * kResamplesInTask; first < end; first += kResamplesInCache) {
      stop_if_cancelled();
      const std::size_t size = std::min(kResamplesInCache, end - first);
      for (std::size_t i = 0; i < size; ++i) weigh(first + i, &weights[i * rows]);
      for (std::size_t col = 0; col < columns.size(); ++col) {
        for (std::size_t i = 0; i < size; ++i) {
          sums[col][first + i] = dot(&weights[i * rows], columns[col], rows);
        }
      }
    }
  });
  return sums;
}

// Writes the lowest `count` bits as zeros and ones, four at a time.
void spread_bits(std::uint64_t bits, std::size_t count, double* to) {
  static constexpr auto kNibbles = [] {
    std::array<std::array<double, 4>, 16> table{};
    for (unsigned i = 0; i < 64; ++i) table[i / 4][i % 4] = ((i / 4) >> (i % 4)) & 1U;
    return table;
  }();
  for (; count >= 4; count -= 4, bits >>= 4) to = std::copy_n(kNibbles[bits & 15].data(), 4, to);
  std::copy_n(kNibbles[bits & 15].data(), count, to);
}

// Sums over the rows whose signs are flipped. The first resample flips none: it is the data itself,
// which keeps a p-value above zero. Flipping a subset or all the others is the same to a two-sided
// test, so the exact test leaves the last row alone.
std::vector<Values> flipped_sums(const ColumnList& columns, std::size_t rows,
                                 const Resampling& resampling, const Runner& run) {
  const bool exact = is_exact(rows, resampling);
  const std::size_t count = exact ? std::size_t{1} << (rows - 1) : resampling.count + 1;
  const std::uint64_t key = stream_key(resampling.key, "signs");
  return weighted_sums(columns, rows, count, run, [&](std::size_t resample, double* flipped) {
    Random random(stream_key(key, resample));
    for (std::size_t row = 0; row < rows; row += 64) {
      const std::uint64_t bits = exact || resample == 0 ? resample : random.next();
      spread_bits(bits, std::min<std::size_t>(64, rows - row), flipped + row);
    }
  });
}

std::vector<Values> bootstrap_sums(const MatrixView& values, const Resampling& resampling,
                                   const Runner& run) {
  const std::size_t rows = values.rows;
  const std::uint64_t key = stream_key(resampling.key, "bootstrap");
  const auto draw = [rows, key](std::size_t resample, double* copies) {
    Random random(stream_key(key, resample));
    std::fill_n(copies, rows, 0.0);
    for (std::size_t drawn = 0; drawn < rows; ++drawn) ++copies[random.below(rows)];
  };
  return weighted_sums(columns_of(values), rows, resampling.count, run, draw);
}

struct Total {
  Total(const double* values, std::size_t rows) {
    for (std::size_t row = 0; row < rows; ++row) {
      sum += values[row];
      rounding += 1e-11 * std::abs(values[row]);
    }
  }

  double sum = 0;
  double rounding = 0;  // sums this close together are tied
};

double p_value(const Values& flipped, const Total& total) {
  const auto as_extreme = std::count_if(flipped.begin(), flipped.end(), [&total](double sum) {
    return std::abs(total.sum - 2 * sum) >= std::abs(total.sum) - total.rounding;
  });
  return static_cast<double>(as_extreme) / static_cast<double>(flipped.size());
}

double normal_share_below(double z) { return std::erfc(-z / std::sqrt(2.0)) / 2; }

double normal_quantile(double share) {
  double z = 0;
  for (int halvings = 0; halvings < 56; ++halvings) {
    z += std::ldexp(normal_share_below(z) < share ? 4.0 : -4.0, -halvings);
  }
  return z;
}

// The value that has `share` of the others before it.
double order_statistic(Values& values, double share) {
  const auto rank = static_cast<std::size_t>(share * static_cast<double>(values.size()) + 1e-9);
  const auto at = values.begin() + static_cast<std::ptrdiff_t>(std::min(rank, values.size() - 1));
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

// How far the bootstrap's median lies from the estimate, as a normal deviate. Ties count half.
double median_bias(const Values& sums, const Total& total) {
  double below = 0;
  for (const double sum : sums) {
    below += std::abs(sum - total.sum) <= total.rounding ? 0.5 : sum < total.sum;
  }
  return normal_quantile(below / static_cast<double>(sums.size()));
}

}  // namespace

bool is_exact(std::size_t rows, const Resampling& resampling) {
  return rows <= kAlwaysExact || (rows < 32 && std::size_t{1} << (rows - 1) <= resampling.count);
}

std::vector<PairedTest> test_means(const MatrixView& differences, const Resampling& resampling,
                                   const Runner& run) {
  const std::size_t rows = differences.rows;
  const auto flipped = flipped_sums(columns_of(differences), rows, resampling, run);
  auto drawn = bootstrap_sums(differences, resampling, run);
  const double reach = normal_quantile((1 + resampling.confidence) / 2);
  std::vector<PairedTest> tests(differences.cols);
  run(tests.size(), [&](std::size_t col, std::size_t) {
    const Total total(differences.column(col), rows);
    const double shift = 2 * median_bias(drawn[col], total);
    const auto limit = [&](double z) {
      return order_statistic(drawn[col], normal_share_below(shift + z)) / static_cast<double>(rows);
    };
    tests[col] = {p_value(flipped[col], total), limit(-reach), limit(reach)};
  });
  return tests;
}

// A flip is as extreme as the data for just those values that lie between the estimate from its
// flipped rows and the estimate from the others.
std::vector<PairedTest> test_sums(const MatrixView& parts, const Values& shares,
                                  const Resampling& resampling, const Runner& run) {
  ColumnList columns = columns_of(parts);
  columns.push_back(shares.data());
  const auto flipped = flipped_sums(columns, parts.rows, resampling, run);
  const Values& flipped_share = flipped.back();
  const double least_share = *std::min_element(shares.begin(), shares.end()) / 2;
  std::vector<PairedTest> tests(parts.cols);
  run(tests.size(), [&](std::size_t col, std::size_t) {
    const Total total(parts.column(col), parts.rows);
    Values lows(flipped_share.size(), -kInfinity);
    Values negated_highs = lows;
    for (std::size_t i = 0; i < lows.size(); ++i) {
      const double share = flipped_share[i];
      if (std::min(share, 1 - share) < least_share) continue;
      const double inside = flipped[col][i] / share;
      const double outside = (total.sum - flipped[col][i]) / (1 - share);
      lows[i] = std::min(inside, outside);
      negated_highs[i] = -std::max(inside, outside);
    }
    const double level = 1 - resampling.confidence;
    tests[col] = {p_value(flipped[col], total), order_statistic(lows, level),
                  -order_statistic(negated_highs, level)};
  });
  return tests;
}

}  // namespace regsets
