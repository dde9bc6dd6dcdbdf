#include "search/terms.h"

#include <algorithm>
#include <cmath>

#include "stats/tails.h"
#include "stats/vectors.h"

namespace regsets {

void FloatColumns::set(std::size_t col, const Values& values) {
  float* to = &values_[start(col)];
  for (std::size_t row = 0; row < rows_; ++row) to[row * kBlock] = static_cast<float>(values[row]);
}

Values FloatColumns::get(std::size_t col) const {
  const float* from = &values_[start(col)];
  Values values(rows_);
  for (std::size_t row = 0; row < rows_; ++row) values[row] = from[row * kBlock];
  return values;
}

Values FloatColumns::products(const Columns& columns, const Values& vector) const {
  using Quad = float __attribute__((vector_size(16), aligned(4), may_alias));
  constexpr std::size_t kQuads = kBlock / 4;
  stop_if_cancelled();
  const std::vector<float> narrow(vector.begin(), vector.end());
  Values result(columns.size());
  for (std::size_t i = 0; i < columns.size();) {
    const std::size_t first = columns[i] / kBlock * kBlock;
    const auto* row = reinterpret_cast<const Quad*>(&values_[start(first)]);
    Quad sums[kQuads] = {};
    for (const float factor : narrow) {
#pragma GCC unroll 8
      for (std::size_t quad = 0; quad < kQuads; ++quad) sums[quad] += row[quad] * factor;
      row += kQuads;
    }
    float block[kBlock];
#pragma GCC unroll 8
    for (std::size_t quad = 0; quad < kQuads; ++quad) {
      reinterpret_cast<Quad*>(block)[quad] = sums[quad];
    }
    for (; i < columns.size() && columns[i] - first < kBlock; ++i) {
      result[i] = block[columns[i] - first];
    }
  }
  return result;
}

TermTable::TermTable(const MatrixView& x, Nuisance nuisance, const Runner& run,
                     const Columns& background)
    : nuisance_(std::move(nuisance)),
      centred_(x.rows, x.cols),
      linear_(x.rows, x.cols),
      squares_(x.rows, x.cols),
      background_(x.rows, background.size()) {
  const Nuisance intercept({{std::vector<int>(x.rows), {}}}, 0);
  run(x.cols, [&](std::size_t col, std::size_t /*worker*/) {
    Values values = x.copy_column(col);
    Values cleaned = nuisance_.clean(values);
    normalize(cleaned);
    linear_.set(col, cleaned);
    pull_in_outliers(values);
    intercept.remove(values);
    normalize(values);
    centred_.set(col, values);
    // A square keeps only its curvature, or it would pass for the slope of a skewed regulator.
    Regression slope(product({static_cast<int>(col), static_cast<int>(col)}));
    slope.add(cleaned);
    values = slope.unexplained() > 1e-10 ? slope.residual() : Values(x.rows);
    normalize(values);
    squares_.set(col, values);
  });
  for (const int col : background) {
    background_.set(background_columns_.size(), linear_.get(col));
    background_columns_.push_back(static_cast<int>(background_columns_.size()));
  }
}

Values TermTable::product(Term term) const {
  Values values = centred_.get(term.first);
  const Values other = centred_.get(term.second);
  for (std::size_t row = 0; row < values.size(); ++row) values[row] *= other[row];
  values = nuisance_.clean(std::move(values));
  normalize(values);
  return values;
}

Values TermTable::values(Term term) const {
  if (term.is_product()) return product(term);
  return (term.second == Term::kAlone ? linear_ : squares_).get(term.first);
}

ColumnEffects::ColumnEffects(const FloatColumns& table, const Columns& columns,
                             const Regression& regression)
    : table_(table),
      columns_(columns),
      overlap_(table.products(columns, regression.residual())),
      novelty_(columns.size(), 1) {
  for (const Values& direction : regression.basis()) update(direction, 0);
}

void ColumnEffects::update(const Values& direction, double effect) {
  const Values shared = table_.products(columns_, direction);
  for (std::size_t i = 0; i < shared.size(); ++i) {
    overlap_[i] -= effect * shared[i];
    novelty_[i] -= shared[i] * shared[i];
  }
}

int sign_of_effect(double slope_effect, double curved, double terms, double unexplained,
                   double df) {
  const double share = curved / unexplained;
  // The cheap checks come first, since this runs for every edge.
  if (curved > 2 * slope_effect * slope_effect && share * df > 9 &&
      log_p_of_share(share, terms, df) < std::log(0.001)) {
    return 0;
  }
  return static_cast<int>(slope_effect > 0) - static_cast<int>(slope_effect < 0);
}

}  // namespace regsets
