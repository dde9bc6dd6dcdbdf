// A weighted sum of Gaussian kernels, evaluated for many rows without storing the kernel matrix.
#pragma once

#include <cstddef>
#include <vector>

#include "pairs/workers.h"

namespace regsets {

// A matrix that is stored column by column, and owned elsewhere.
struct MatrixView {
  const double* values;
  std::size_t rows;
  std::size_t columns;

  double at(std::size_t row, std::size_t column) const { return values[column * rows + row]; }
};

class KernelSum {
 public:
  // `coefficients` holds the intercept, then a weight for each row of `landmarks`.
  KernelSum(MatrixView landmarks, const double* coefficients, double sigma, bool allow_avx2);

  // Writes one sum for each row of `x`. A row's sum does not depend on the other rows.
  void evaluate(MatrixView x, double* sums, const Workers& workers) const;

 private:
  // Points are centred and scaled so that the kernel is 2^(x.l - |x|^2 / 2 - |l|^2 / 2).
  std::vector<double> centre_;
  double scale_;
  double intercept_;
  // For each group of landmarks: their coordinates, then their -|l|^2 / 2, then their weights.
  std::vector<double> groups_;
  bool allow_avx2_;
};

}  // namespace regsets
