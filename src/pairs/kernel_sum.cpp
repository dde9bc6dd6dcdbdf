#include "pairs/kernel_sum.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

// MinGW misaligns AVX spills, so Windows takes the baseline path.
#if defined(__x86_64__) && !defined(_WIN32)
#define REGSETS_KERNEL_AVX2
#endif

namespace regsets {
namespace {

// A group of landmarks against two vectors of rows keeps ten sums in registers.
constexpr std::size_t kGroup = 5;
constexpr std::size_t kBatch = 8;
constexpr std::size_t kRowsPerTask = 512;
constexpr double kLog2 = 0.693147180559945309417;

using Doubles2 = double __attribute__((vector_size(16)));
using Bits2 = std::uint64_t __attribute__((vector_size(16)));

// Taylor's series of 2^r, which is good to 1e-14 for |r| <= 1/2.
constexpr std::size_t kDegree = 11;
constexpr std::array<double, kDegree + 1> kSeries = [] {
  std::array<double, kDegree + 1> series{1};
  for (std::size_t k = 1; k <= kDegree; ++k) {
    series[k] = series[k - 1] * kLog2 / static_cast<double>(k);
  }
  return series;
}();

// Replaces each t by 2^t. The series of all the vectors advance together, to hide their latency.
template <typename Doubles, typename Bits>
[[gnu::always_inline]] inline void raise_two(Doubles (&t)[kGroup]) {
  // Adding this rounds to a whole number, and leaves it in the lowest bits as a biased exponent.
  constexpr double kRounder = 0x1.8p52 + 1023;
  Doubles power[kGroup];
  Doubles series[kGroup];
#pragma GCC unroll 5
  for (std::size_t g = 0; g < kGroup; ++g) {
    // Rounding can push t above 0. Far below, the kernel is as good as 0.
    const auto is_far = reinterpret_cast<Bits>(t[g] < -500);
    const auto is_near = reinterpret_cast<Bits>(t[g] < 0) & ~is_far;
    t[g] = reinterpret_cast<Doubles>(reinterpret_cast<Bits>(t[g]) & is_near);
    const Doubles rounded = t[g] + kRounder;
    t[g] -= rounded - kRounder;
    power[g] = reinterpret_cast<Doubles>((reinterpret_cast<Bits>(rounded) << 52) & ~is_far);
    series[g] = Doubles{} + kSeries[kDegree];
  }
#pragma GCC unroll 11
  for (std::size_t k = 1; k <= kDegree; ++k) {
#pragma GCC unroll 5
    for (std::size_t g = 0; g < kGroup; ++g) series[g] = series[g] * t[g] + kSeries[kDegree - k];
  }
#pragma GCC unroll 5
  for (std::size_t g = 0; g < kGroup; ++g) t[g] = series[g] * power[g];
}

// `batch` holds kBatch values of each coordinate, then the rows' -|x|^2 / 2.
template <typename Doubles, typename Bits>
[[gnu::always_inline]] inline void sum_batch(const std::vector<double>& groups, std::size_t size,
                                             const double* batch, double* sums) {
  constexpr std::size_t kLanes = sizeof(Doubles) / sizeof(double);
  for (std::size_t first = 0; first < kBatch; first += 2 * kLanes) {
    Doubles left_sum{};
    Doubles right_sum{};
    for (std::size_t start = 0; start < groups.size(); start += (size + 2) * kGroup) {
      const double* group = &groups[start];
      Doubles x_left;
      Doubles x_right;
      Doubles left[kGroup];
      Doubles right[kGroup];
      std::memcpy(&x_left, batch + size * kBatch + first, sizeof(Doubles));
      std::memcpy(&x_right, batch + size * kBatch + first + kLanes, sizeof(Doubles));
#pragma GCC unroll 5
      for (std::size_t g = 0; g < kGroup; ++g) {
        left[g] = x_left + group[size * kGroup + g];
        right[g] = x_right + group[size * kGroup + g];
      }
      for (std::size_t d = 0; d < size; ++d) {
        std::memcpy(&x_left, batch + d * kBatch + first, sizeof(Doubles));
        std::memcpy(&x_right, batch + d * kBatch + first + kLanes, sizeof(Doubles));
#pragma GCC unroll 5
        for (std::size_t g = 0; g < kGroup; ++g) {
          left[g] += x_left * group[d * kGroup + g];
          right[g] += x_right * group[d * kGroup + g];
        }
      }
      raise_two<Doubles, Bits>(left);
      raise_two<Doubles, Bits>(right);
#pragma GCC unroll 5
      for (std::size_t g = 0; g < kGroup; ++g) {
        left_sum += left[g] * group[(size + 1) * kGroup + g];
        right_sum += right[g] * group[(size + 1) * kGroup + g];
      }
    }
    std::memcpy(sums + first, &left_sum, sizeof(Doubles));
    std::memcpy(sums + first + kLanes, &right_sum, sizeof(Doubles));
  }
}

void sum_baseline(const std::vector<double>& groups, std::size_t size, const double* batch,
                  double* sums) {
  sum_batch<Doubles2, Bits2>(groups, size, batch, sums);
}

#ifdef REGSETS_KERNEL_AVX2
[[gnu::target("avx2,fma")]] void sum_avx2(const std::vector<double>& groups, std::size_t size,
                                          const double* batch, double* sums) {
  using Doubles4 = double __attribute__((vector_size(32)));
  using Bits4 = std::uint64_t __attribute__((vector_size(32)));
  sum_batch<Doubles4, Bits4>(groups, size, batch, sums);
}
#endif

auto choose_sum([[maybe_unused]] bool allow_avx2) {
#ifdef REGSETS_KERNEL_AVX2
  if (allow_avx2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return &sum_avx2;
  }
#endif
  return &sum_baseline;
}

// Writes a row's coordinates and then its -|x|^2 / 2, `stride` apart.
void place_point(MatrixView x, std::size_t row, const std::vector<double>& centre, double scale,
                 double* out, std::size_t stride) {
  double squares = 0;
  for (std::size_t d = 0; d < x.columns; ++d) {
    const double value = (x.at(row, d) - centre[d]) * scale;
    out[d * stride] = value;
    squares += value * value;
  }
  out[x.columns * stride] = -squares / 2;
}

}  // namespace

KernelSum::KernelSum(MatrixView landmarks, const double* coefficients, double sigma,
                     bool allow_avx2)
    : centre_(landmarks.columns),
      scale_(1 / (sigma * std::sqrt(kLog2))),
      intercept_(coefficients[0]),
      allow_avx2_(allow_avx2) {
  const std::size_t size = landmarks.columns;
  // The median, since one huge value would pull the mean far from all the other points.
  std::vector<double> column(landmarks.rows);
  const auto middle = column.begin() + static_cast<std::ptrdiff_t>(landmarks.rows / 2);
  for (std::size_t d = 0; d < size; ++d) {
    std::copy_n(landmarks.values + d * landmarks.rows, landmarks.rows, column.begin());
    std::nth_element(column.begin(), middle, column.end());
    centre_[d] = *middle;
  }
  groups_.resize((landmarks.rows + kGroup - 1) / kGroup * kGroup * (size + 2));
  for (std::size_t row = 0; row < landmarks.rows; ++row) {
    double* slot = &groups_[row / kGroup * kGroup * (size + 2) + row % kGroup];
    place_point(landmarks, row, centre_, scale_, slot, kGroup);
    slot[(size + 1) * kGroup] = coefficients[row + 1];
  }
}

void KernelSum::evaluate(MatrixView x, double* sums, const Workers& workers) const {
  const auto sum = choose_sum(allow_avx2_);
  const std::size_t tasks = (x.rows + kRowsPerTask - 1) / kRowsPerTask;
  workers.run(tasks, x.rows * groups_.size(), [&](std::size_t task, std::size_t /*worker*/) {
    std::vector<double> batch((x.columns + 1) * kBatch);
    std::array<double, kBatch> batch_sums{};
    const std::size_t end = std::min(x.rows, (task + 1) * kRowsPerTask);
    for (std::size_t first = task * kRowsPerTask; first < end; first += kBatch) {
      const std::size_t count = std::min(kBatch, end - first);
      for (std::size_t i = 0; i < count; ++i) {
        place_point(x, first + i, centre_, scale_, &batch[i], kBatch);
      }
      sum(groups_, x.columns, batch.data(), batch_sums.data());
      for (std::size_t i = 0; i < count; ++i) sums[first + i] = intercept_ + batch_sums[i];
    }
  });
}

}  // namespace regsets
