// A test of whether any few regulators predict a target beyond its own level and a nuisance. It
// picks terms by forward selection, and charges their p-value for every choice that it had.
#pragma once

#include <vector>

#include "search/terms.h"

namespace regsets {

struct Finding {
  std::vector<Term> terms;
  double log_p = 0;        // already charged
  double log_choices = 0;  // how many sets of such terms there were to choose from

  Columns members() const;
};

class Probe {
 public:
  // `level` is the target's own current level, or empty.
  Probe(const TermTable& table, const Values& next, const Values& level);

  Finding find(const Columns& pool) const;

  // What given terms explain of the variance that the nuisance and the own level leave.
  double share(const std::vector<Term>& terms) const;

  // Plain p-values of given terms, with no charge for their choice: as they stand, beyond a
  // stricter nuisance, and with the noisiest levels of the nuisance counting no more than others.
  double log_p(const std::vector<Term>& terms) const;
  double log_p_beyond(const std::vector<Term>& terms, const Nuisance& stricter) const;
  double log_p_evenly(const std::vector<Term>& terms) const;

  // The same if the terms fit no better than the many background genes that resemble the target.
  double log_p_against_background(const std::vector<Term>& terms) const;

  // Those of `rivals` that add to these terms at this plain level.
  Columns supported(const std::vector<Term>& terms, const Columns& rivals, double level) const;

  // The slope on the target's own level beside these terms, and its variance.
  std::pair<double, double> own_slope(const std::vector<Term>& terms) const;

  // For each member of a set, given the others.
  std::vector<int> signs(const Columns& members) const;

  // For each regulator alone.
  Values partial_correlations(const Columns& pool) const;
  std::vector<int> signs_alone(const Columns& pool, const Values& correlations) const;

 private:
  Regression fit(const std::vector<Term>& terms) const;
  double log_p_after(const std::function<void(Values&)>& change, double df,
                     const std::vector<Term>& terms) const;
  double effective_df(const Regression& fitted) const;
  double log_p_of_step(const Regression& before, const Regression& after) const;
  Term best_product(const Regression& current, const Columns& pool, Columns anchors) const;
  void prune(std::vector<Term>& terms, std::size_t choices) const;

  const TermTable& table_;
  Values next_;   // scaled to unit length
  Values level_;  // scaled alike
  Regression start_;
  double df_;
};

}  // namespace regsets
