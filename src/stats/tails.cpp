#include "stats/tails.h"

#include <algorithm>
#include <cmath>

#include "stats/vectors.h"

namespace regsets {
namespace {

// Stirling's series. std::lgamma writes to a global variable.
double log_gamma(double x) {
  double product = 1;
  while (x < 12) product *= x++;
  const double inverse_square = 1 / (x * x);
  const double series = (1.0 / 12 - (1.0 / 360 - inverse_square / 1260) * inverse_square) / x;
  constexpr double kHalfLogTwoPi = 0.91893853320467274;
  return (x - 0.5) * std::log(x) - x + kHalfLogTwoPi + series - std::log(product);
}

// The log of the regularised incomplete beta function, from its continued fraction (DLMF 8.17.22),
// which converges quickly below the mean.
double log_lower_beta(double x, double a, double b) {
  double previous = 0;
  double current = 1;
  double ratio = 1;
  double fraction = 1;
  for (int step = 1; step < 2000 && std::abs(fraction - previous) > 1e-13 * fraction; ++step) {
    const double m = std::floor(step / 2.0);
    const double factor = step % 2 == 0 ? m * (b - m) : -(a + m) * (a + b + m);
    const double term = factor * x / ((a + step - 1) * (a + step));
    ratio = step == 1 ? 1 : 1 / (1 + term * ratio);
    current = 1 + term / current;
    previous = fraction;
    fraction *= current * ratio;
  }
  return a * std::log(x) + b * std::log1p(-x) + log_gamma(a + b) - log_gamma(a) - log_gamma(b) -
         std::log(a * fraction);
}

}  // namespace

double log_p_of_share(double share, double terms, double df) {
  if (!(share > 0) || df - terms < 0.5) return 0;
  const double left = std::max(1 - share, 1e-15);
  const double a = (df - terms) / 2;
  const double b = terms / 2;
  if (left < (a + 1) / (a + b + 2)) return log_lower_beta(left, a, b);
  return std::log1p(-std::exp(log_lower_beta(share, b, a)));
}

double p_exceeds(const std::vector<double>& larger, const std::vector<double>& smaller) {
  std::vector<double> gaps = larger;
  add_multiple(gaps.data(), -1, smaller.data(), gaps.size());
  const double gap = mean(gaps);
  const auto count = static_cast<double>(gaps.size());
  const double two_sided = std::exp(log_p_of_share(count * gap * gap / dot(gaps, gaps), 1, count));
  return gap > 0 ? two_sided / 2 : 1 - two_sided / 2;
}

}  // namespace regsets
