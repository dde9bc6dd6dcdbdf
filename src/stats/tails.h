// Tail probabilities. R's own may warn through R, which a worker thread must not do.
#pragma once

#include <vector>

namespace regsets {

// The log of the chance that `terms` useless terms explain at least `share` of a sum of squares
// with `df` degrees of freedom: the F-test.
double log_p_of_share(double share, double terms, double df);

// The one-sided p-value of the paired t-test that `larger` exceeds `smaller` on average.
double p_exceeds(const std::vector<double>& larger, const std::vector<double>& smaller);

}  // namespace regsets
