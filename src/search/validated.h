// The default rule: test first whether regulators predict the target at all, and whether they do so
// beyond the profile that replicates share. Then choose sets by their errors on unseen pairs.
#pragma once

#include "search/probe.h"
#include "search/search.h"

namespace regsets {

// What all targets share.
struct ValidatedDesign {
  TermTable beyond_batch;
  TermTable beyond_profile;
  Nuisance beyond_series;  // also each series' own offset and trend
  double profile_share;    // of the background's variance
  bool can_grade;          // whether there are replicates to measure the profile with
};

struct ValidatedOptions {
  double alpha;  // for the grade "specific"
  double keep;   // the share of the best set's gain that a further set must reach
  std::size_t max_size;
  std::size_t max_sets;
  std::size_t max_profile_sets;
};

struct Screening {
  double p_value;
  std::unique_ptr<Model> full_model;
  Columns shortlist;  // for the first set, so that the search need not fit `full_model` again
};

class ValidatedFinder : public SetFinder {
 public:
  // A search starts from the shortlist that the screen gave.
  ValidatedFinder(const Learner& learner, const ValidatedDesign& design, const Target& target,
                  const ValidatedOptions& options, Columns first_shortlist = {});

  // Tests whether the candidates predict the target beyond its own level and its batch. There is a
  // shortlist only if the p-value is at most `search_level`.
  Screening screen(double search_level);

  RegulatorSet next_set(const Columns& pool) override;

  bool is_specific() const { return specific_; }
  const Forecast& forecast() const { return forecast_; }

 private:
  bool shows_specific(const Finding& finding) const;
  Forecast choose_forecast() const;
  Regression beyond_baseline(Values values) const;
  Values baseline_errors() const;
  double p_value(const Finding& finding, const Model& model) const;
  double error(const Values& predictions) const;
  Columns narrow(const Model& model, const Columns& kept);
  std::unique_ptr<Model> specific_set(const Columns& pool);
  std::unique_ptr<Model> profile_set(const Columns& pool);
  std::unique_ptr<Model> shrink(const Columns& shortlist, const Columns& promising,
                                const Columns& required);

  const ValidatedDesign& design_;
  const Target& target_;
  const ValidatedOptions& options_;
  Columns first_shortlist_;
  Probe any_effect_;
  Probe specific_effect_;
  Finding first_finding_;
  bool holds_up_;  // specific, where the design allows a grade
  bool specific_;
  Forecast forecast_;
  Values response_;
  std::unique_ptr<Trainer> trainer_;
  Values baseline_errors_;
  std::size_t sets_found_ = 0;
  double best_gain_ = 0;
};

}  // namespace regsets
