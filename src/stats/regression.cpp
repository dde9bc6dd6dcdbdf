#include "stats/regression.h"

#include <algorithm>
#include <cmath>

#include "stats/vectors.h"

namespace regsets {
namespace {

// A sum of squares that has shrunk by this much is only rounding error.
constexpr double kVanished = 1e-20;

}  // namespace

Nuisance::Nuisance(std::vector<Factor> factors, double df) : factors_(std::move(factors)), df_(df) {
  for (const Factor& factor : factors_) {
    Values& sizes =
        sizes_.emplace_back(*std::max_element(factor.level.begin(), factor.level.end()) + 1);
    for (const int level : factor.level) ++sizes[level];
  }
}

// Gives the sum of squares that it removed.
double Nuisance::remove_factor(std::size_t index, Values& values) const {
  const auto& [level, trend] = factors_[index];
  const Values& sizes = sizes_[index];
  Values means(sizes.size());
  Values slopes(trend.empty() ? 0 : sizes.size());
  for (std::size_t i = 0; i < values.size(); ++i) means[level[i]] += values[i];
  for (std::size_t i = 0; i < trend.size(); ++i) slopes[level[i]] += values[i] * trend[i];
  double removed = dot(slopes, slopes);
  for (std::size_t i = 0; i < means.size(); ++i) {
    removed += means[i] * means[i] / sizes[i];
    means[i] /= sizes[i];
  }
  for (std::size_t i = 0; i < values.size(); ++i) values[i] -= means[level[i]];
  for (std::size_t i = 0; i < trend.size(); ++i) values[i] -= slopes[level[i]] * trend[i];
  return removed;
}

// Removing the factors in turn converges to least squares, in one round if the design is balanced.
void Nuisance::remove(Values& values) const {
  const double before = dot(values, values);
  remove_factor(0, values);
  for (int round = 0; round < 200 && factors_.size() > 1; ++round) {
    for (std::size_t index = 1; index < factors_.size(); ++index) remove_factor(index, values);
    if (remove_factor(0, values) <= 1e-10 * dot(values, values)) break;
  }
  if (dot(values, values) <= kVanished * before) std::fill(values.begin(), values.end(), 0);
}

Values Nuisance::clean(Values values) const {
  pull_in_outliers(values);
  remove(values);
  pull_in_outliers(values);
  remove(values);
  return values;
}

Values Nuisance::local_variance(const Values& values) const {
  const std::vector<int>& level = factors_[0].level;
  Values sums(sizes_[0].size());
  for (std::size_t i = 0; i < values.size(); ++i) sums[level[i]] += values[i] * values[i];
  Values variances(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) variances[i] = sums[level[i]] * leverage(i);
  return variances;
}

// Four mean absolute deviations are 3.2 standard deviations of a normal variable. An outlier
// inflates its own limit, hence the rounds.
void pull_in_outliers(Values& values) {
  for (int round = 0; round < 4; ++round) {
    const double centre = mean(values);
    double total = 0;
    double farthest = 0;
    for (const double value : values) {
      total += std::abs(value - centre);
      farthest = std::max(farthest, std::abs(value - centre));
    }
    const double limit = 4 * total / static_cast<double>(values.size());
    if (farthest <= limit) return;
    for (double& value : values) value = std::clamp(value, centre - limit, centre + limit);
  }
}

void normalize(Values& values) {
  const double length = std::sqrt(dot(values, values));
  if (length == 0) return;
  for (double& value : values) value /= length;
}

Values Regression::beyond(Values term) const {
  const double before = dot(term, term);
  for (const Values& direction : basis_) {
    add_multiple(term.data(), -dot(term, direction), direction.data(), term.size());
  }
  // Terms may come from floats, whose rounding must not pass for something new.
  if (dot(term, term) <= 1e-10 * before) std::fill(term.begin(), term.end(), 0);
  return term;
}

double Regression::add(Values term) {
  term = beyond(std::move(term));
  if (dot(term, term) == 0) return 0;
  normalize(term);
  const double effect = dot(residual_, term);
  add_multiple(residual_.data(), -effect, term.data(), term.size());
  basis_.push_back(std::move(term));
  return effect;
}

double Regression::unexplained() const { return dot(residual_, residual_); }

}  // namespace regsets
