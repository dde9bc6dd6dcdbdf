#include "search/validated.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "stats/tails.h"
#include "stats/vectors.h"

namespace regsets {
namespace {

// The level at which the regulators that remain must pass the gate again.
constexpr double kFurtherSetLevel = 0.05;

// The level for regulators that another test has already chosen.
constexpr double kSupportLevel = 0.01;

// The level at which the probe's regulators stay in a set whatever the learner makes of them.
constexpr double kSureLevel = 0.001;

// How the gate's three tests share its error rate.
constexpr double kProbeShare = 0.5;
constexpr double kSpecificShare = 0.3;
constexpr double kLearnerShare = 0.2;

// Shared values, which forecast real studies better than values fitted to each gene.
constexpr double kSharedCarry = 0.55;
constexpr double kSharedWeight = 0.6;
constexpr double kSharedDeviation = 0.2;
constexpr double kDeviationVariance = 0.01;

double between(double from, double to, double position) { return from + (to - from) * position; }

// Where `value` lies from `low` to `high`, within 0 and 1.
double ramp(double value, double low, double high) {
  return std::clamp((value - low) / (high - low), 0.0, 1.0);
}

double plain_slope(Values x, const Values& y) {
  const double centre = mean(x);
  for (double& value : x) value -= centre;
  const double spread = dot(x, x);
  return spread > 0 ? dot(x, y) / spread : 0;
}

Columns join(const Columns& a, const Columns& b) {
  Columns both;
  std::set_union(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(both));
  return both;
}

}  // namespace

ValidatedFinder::ValidatedFinder(const Learner& learner, const ValidatedDesign& design,
                                 const Target& target, const ValidatedOptions& options,
                                 Columns first_shortlist)
    : design_(design),
      target_(target),
      options_(options),
      first_shortlist_(std::move(first_shortlist)),
      any_effect_(design.beyond_batch, target.next, target.current.own),
      specific_effect_(design.beyond_profile, target.next, target.current.own),
      first_finding_(specific_effect_.find(target.candidates)),
      holds_up_(shows_specific(first_finding_)),
      specific_(holds_up_ && design.can_grade),
      forecast_(choose_forecast()),
      response_(forecast_.response(target)),
      trainer_(learner.trainer(response_, target.key)),
      baseline_errors_(baseline_errors()) {}

// Terms that were chosen from many keep some of their luck under any other test, so the checks
// after the first ask for a share of the level that the choice called for.
bool ValidatedFinder::shows_specific(const Finding& finding) const {
  const double log_alpha = std::log(options_.alpha);
  const double log_level = log_alpha - finding.log_choices;
  // Replicates that run early or late through a strong profile make many genes stray alike.
  const double strictness = between(0.5, 0.9, ramp(design_.profile_share, 0.2, 0.6));
  return finding.log_p < log_alpha &&
         specific_effect_.log_p_evenly(finding.terms) < 0.7 * log_level &&
         specific_effect_.log_p_beyond(finding.terms, design_.beyond_series) < 0.5 * log_level &&
         specific_effect_.log_p_against_background(finding.terms) < strictness * log_level &&
         any_effect_.log_p(finding.terms) < std::log(kSupportLevel);
}

// A model that rests on the time profile says little about later times, so it is drawn toward no
// change. The more that specific regulators explain, the more the model is taken at its word.
Forecast ValidatedFinder::choose_forecast() const {
  if (target_.current.own.empty()) return {};
  const std::vector<Term> terms = holds_up_ ? first_finding_.terms : std::vector<Term>();
  const double trust =
      ramp(std::min(specific_effect_.share(terms), any_effect_.share(terms)), 0.3, 0.6);
  const auto [slope, variance] = specific_effect_.own_slope(terms);
  const double fitted = std::clamp(slope, 0.0, 1.0);
  const double deviation =
      between(kSharedDeviation, fitted, kDeviationVariance / (kDeviationVariance + variance));
  // A gene that forgets its level within one step has little to carry over.
  const double memory = ramp(plain_slope(target_.current.pooled, target_.next), -0.1, 0.3);
  return {between(kSharedCarry * memory, fitted, trust), between(deviation, fitted, trust),
          between(between(1, kSharedWeight, memory), 1, trust)};
}

// The baseline is a line in the target's own level, with a mean for each batch.
Regression ValidatedFinder::beyond_baseline(Values values) const {
  const Nuisance& batches = design_.beyond_batch.nuisance();
  batches.remove(values);
  Regression line(std::move(values));
  if (Values level = target_.current.own; !level.empty()) {
    batches.remove(level);
    line.add(std::move(level));
  }
  return line;
}

// Squared, and with each pair left out.
Values ValidatedFinder::baseline_errors() const {
  const Regression line = beyond_baseline(target_.next);
  Values errors = line.residual();
  for (std::size_t i = 0; i < errors.size(); ++i) {
    double leverage = design_.beyond_batch.nuisance().leverage(i);
    for (const Values& direction : line.basis()) leverage += direction[i] * direction[i];
    errors[i] /= std::max(1 - leverage, 0.1);
    errors[i] *= errors[i];
  }
  return errors;
}

// A set earns nothing for standing in for the batch or the own level.
double ValidatedFinder::error(const Values& predictions) const {
  Values errors = response_;
  add_multiple(errors.data(), -1, predictions.data(), errors.size());
  return beyond_baseline(std::move(errors)).unexplained();
}

// The probe finds a few strong regulators among thousands. The learner finds what is spread over
// many, or has another shape.
double ValidatedFinder::p_value(const Finding& finding, const Model& model) const {
  const double learner_p =
      p_exceeds(baseline_errors_, squared_errors(response_, model.training_predictions));
  return std::min({1.0, std::exp(finding.log_p) / kProbeShare, learner_p / kLearnerShare});
}

Screening ValidatedFinder::screen(double search_level) {
  auto model = trainer_->fit(target_.candidates, Need::kUnseen);
  const Finding finding = any_effect_.find(target_.candidates);
  double p = p_value(finding, *model);
  if (specific_) p = std::min(p, std::exp(first_finding_.log_p) / kSpecificShare);
  Columns shortlist = p <= search_level ? narrow(*model, finding.members()) : Columns();
  return {p, std::move(model), std::move(shortlist)};
}

// Keeps a quarter of the regulators at a time, down to a shortlist that includes `kept`.
Columns ValidatedFinder::narrow(const Model& model, const Columns& kept) {
  const std::size_t size = std::max(options_.max_size, kept.size());
  const std::size_t quarter = model.columns.size() / 4;
  if (quarter <= size) return most_important(model, std::min(size, model.columns.size()), kept);
  return narrow(*trainer_->fit(most_important(model, quarter, kept), Need::kImportance), kept);
}

// Drops one regulator at a time, `required` ones last, and also tries `promising` as it stands.
std::unique_ptr<Model> ValidatedFinder::shrink(const Columns& shortlist, const Columns& promising,
                                               const Columns& required) {
  // The best of so many useless regulators would seem to gain about this much. Profile sets
  // claim no more than a forecast, which a few more members improve.
  const double penalty =
      (specific_ ? 2 : 1.5) * std::log(static_cast<double>(target_.candidates.size()) + 2);
  const auto pairs = static_cast<double>(response_.size());
  std::unique_ptr<Model> best;
  double lowest = INFINITY;
  bool has_tried_promising = promising.empty();
  const auto consider = [&](std::unique_ptr<Model> rival) {
    has_tried_promising = has_tried_promising || rival->columns == promising;
    const double score = pairs * std::log(error(rival->training_predictions) + 1e-300) +
                         penalty * static_cast<double>(rival->columns.size());
    if (rival->columns.size() > options_.max_size || score > lowest) return;
    lowest = score;
    best = std::move(rival);
  };

  const std::size_t smallest = std::clamp<std::size_t>(required.size(), 1, options_.max_size);
  auto model = trainer_->fit(shortlist, Need::kUnseen);
  for (std::size_t size = shortlist.size(); size > smallest; --size) {
    const Columns rest =
        most_important(*model, size - 1, size > required.size() ? required : Columns());
    consider(std::exchange(model, trainer_->fit(rest, Need::kUnseen)));
  }
  consider(std::move(model));
  if (!has_tried_promising) consider(trainer_->fit(promising, Need::kUnseen));
  return best;
}

// Other regulators may join the specific ones, but only if they too act beyond the profile.
std::unique_ptr<Model> ValidatedFinder::specific_set(const Columns& pool) {
  const bool is_first = sets_found_ == 0;
  const Finding finding = is_first ? first_finding_ : specific_effect_.find(pool);
  if (!is_first && !shows_specific(finding)) return nullptr;
  const Columns members = finding.members();
  const auto with_supported = [&](const Columns& rivals) {
    return join(members, specific_effect_.supported(finding.terms, rivals, kSupportLevel));
  };
  const Columns others = any_effect_.find(pool).members();
  const Columns shortlist =
      is_first ? first_shortlist_ : narrow(*trainer_->fit(pool, Need::kImportance), others);
  return shrink(with_supported(shortlist), with_supported(others), members);
}

std::unique_ptr<Model> ValidatedFinder::profile_set(const Columns& pool) {
  if (sets_found_ == options_.max_profile_sets) return nullptr;
  const Finding finding = any_effect_.find(pool);
  const Columns members = finding.members();
  Columns shortlist = first_shortlist_;
  if (sets_found_ > 0) {
    const auto model = trainer_->fit(pool, Need::kUnseen);
    if (p_value(finding, *model) > kFurtherSetLevel) return nullptr;
    shortlist = narrow(*model, members);
  }
  const bool is_sure = finding.log_p < std::log(kSureLevel);
  return shrink(shortlist, members, is_sure ? members : Columns());
}

// Errors after selection flatter, so what stops chance sets is a test on all that remains.
RegulatorSet ValidatedFinder::next_set(const Columns& pool) {
  if (sets_found_ == options_.max_sets) return {};
  auto model = specific_ ? specific_set(pool) : profile_set(pool);
  if (!model) return {};

  const double gain = error(Values(response_.size())) - error(model->training_predictions);
  if (gain <= options_.keep * best_gain_) return {};
  best_gain_ = std::max(best_gain_, gain);
  ++sets_found_;
  std::vector<int> signs = (specific_ ? specific_effect_ : any_effect_).signs(model->columns);
  return {std::move(model), std::move(signs)};
}

}  // namespace regsets
