#include "search/validated.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "stats/tails.h"
#include "stats/vectors.h"

namespace regsets {
namespace {

// The level at which regulators must hold up under the strictest nuisance.
const double kLogConfirmation = std::log(0.001);

// The level at which the regulators that remain must pass the gate again.
constexpr double kFurtherSetLevel = 0.05;

// Shared values, which forecast real studies better than values fitted to each gene.
const double kSharedCarry = 0.55;
constexpr double kSharedDeviation = 0.2;
const double kDeviationVariance = 0.02;
const double kSharedWeight = 0.65;

double between(double from, double to, double position) { return from + (to - from) * position; }

// Where `value` lies from `low` to `high`, within 0 and 1.
double ramp(double value, double low, double high) {
  return std::clamp((value - low) / (high - low), 0.0, 1.0);
}

}  // namespace

ValidatedFinder::ValidatedFinder(const Learner& learner, const ValidatedDesign& design,
                                 const Target& target, const ValidatedOptions& options)
    : design_(design),
      target_(target),
      options_(options),
      any_effect_(design.beyond_batch, target.next, target.current.own, design.background),
      specific_effect_(design.beyond_profile, target.next, target.current.own, design.background),
      first_finding_(specific_effect_.find(target.candidates)),
      specific_(design.can_grade && shows_specific(first_finding_)),
      forecast_(choose_forecast()),
      response_(forecast_.response(target)),
      trainer_(learner.trainer(response_, target.key)),
      baseline_errors_(baseline_errors()) {}

bool ValidatedFinder::shows_specific(const Finding& finding) const {
  return finding.log_p < std::log(options_.alpha) &&
         specific_effect_.log_p_beyond(finding.terms, design_.beyond_series,
                                       design_.hidden_factors) < kLogConfirmation;
}

// A model that rests on the time profile says little about later times, so it is drawn toward no
// change. The more that specific regulators explain, the more the model is taken at its word.
Forecast ValidatedFinder::choose_forecast() const {
  if (target_.current.own.empty()) return {};
  const bool trusted = specific_ || (!design_.can_grade && shows_specific(first_finding_));
  const double trust = trusted ? ramp(first_finding_.share, 0.3, 0.6) : 0;
  const auto [slope, variance] =
      specific_effect_.own_slope(trusted ? first_finding_.terms : std::vector<Term>());
  const double fitted = std::clamp(slope, 0.0, 1.0);
  const double deviation =
      between(kSharedDeviation, fitted, kDeviationVariance / (kDeviationVariance + variance));
  // A gene that forgets its level within one step has little to carry over.
  const double memory = ramp(any_effect_.own_slope({}).first, -0.1, 0.4);
  return {between(kSharedCarry * memory, fitted, trust), between(deviation, fitted, trust),
          between(between(1, kSharedWeight, memory), 1, trust)};
}

// Leave-one-out squared errors of a line in the target's own level, with a mean for each batch.
Values ValidatedFinder::baseline_errors() const {
  const Nuisance& batches = design_.beyond_batch.nuisance();
  Values next = target_.next;
  batches.remove(next);
  Regression line(std::move(next));
  if (Values level = target_.current.own; !level.empty()) {
    batches.remove(level);
    line.add(std::move(level));
  }
  Values errors = line.residual();
  for (std::size_t i = 0; i < errors.size(); ++i) {
    double leverage = batches.leverage(i);
    for (const Values& direction : line.basis()) leverage += direction[i] * direction[i];
    errors[i] /= std::max(1 - leverage, 0.1);
    errors[i] *= errors[i];
  }
  return errors;
}

// The probe finds a few strong regulators among thousands. The learner finds what is spread over
// many, or has another shape. They share the error rate.
double ValidatedFinder::p_value(const Finding& finding, const Model& model) const {
  const double learner_p =
      p_exceeds(baseline_errors_, squared_errors(response_, model.training_predictions));
  return std::min({1.0, std::exp(finding.log_p) / 0.5, learner_p / 0.2});
}

Screening ValidatedFinder::screen() {
  auto model = trainer_->fit(target_.candidates, Need::kUnseen);
  const double p = p_value(any_effect_.find(target_.candidates), *model);
  return {specific_ ? std::min(p, std::exp(first_finding_.log_p) / 0.3) : p, std::move(model)};
}

// The baseline has the batches and its own slope for free, and so has the model.
double ValidatedFinder::error(const Model& model) const {
  const Nuisance& nuisance =
      (specific_ ? design_.beyond_profile : design_.beyond_batch)
          .nuisance();
  Values errors = response_;
  if (!model.training_predictions.empty())
    add_multiple(errors.data(), -1, model.training_predictions.data(), errors.size());
  nuisance.remove(errors);
  Regression line(std::move(errors));
  if (Values level = target_.current.own; !level.empty()) {
    nuisance.remove(level);
    line.add(std::move(level));
  }
  return line.unexplained();
}

namespace {
struct NoModel : Model {
  Values predict(const MatrixView&) const override { return {}; }
};
}  // namespace

std::unique_ptr<Model> ValidatedFinder::shrink(std::unique_ptr<Model> model,
                                               const Columns& promising, const Columns& required) {
  // The best of so many useless regulators would seem to gain about this much.
  const double penalty =
      2 * std::log(static_cast<double>(target_.candidates.size()) + 2);
  std::unique_ptr<Model> best;
  double lowest = INFINITY;
  const auto consider = [&](std::unique_ptr<Model> rival) {
    const double score = static_cast<double>(response_.size()) * std::log(error(*rival) + 1e-300) +
                         penalty * static_cast<double>(rival->columns.size());
    if (rival->columns.size() > options_.max_size || score > lowest) return;
    lowest = score;
    best = std::move(rival);
  };

  const std::size_t shortlist = std::max(options_.max_size, promising.size());
  while (model->columns.size() > shortlist) {
    const std::size_t size = std::max(shortlist, model->columns.size() / 4);
    model = trainer_->fit(most_important(*model, size, promising),
                          size == shortlist ? Need::kUnseen : Need::kImportance);
  }
  bool has_tried_promising = promising.empty();
  while (model) {
    const std::size_t size = model->columns.size();
    has_tried_promising = has_tried_promising || model->columns == promising;
    std::unique_ptr<Model> smaller;
    if (size > 1 && (size > required.size() || size > options_.max_size)) {
      const Columns kept = size > required.size() ? required : Columns();
      smaller = trainer_->fit(most_important(*model, size - 1, kept), Need::kUnseen);
    }
    consider(std::exchange(model, std::move(smaller)));
  }
  if (!has_tried_promising) consider(trainer_->fit(promising, Need::kUnseen));
  return best;
}

RegulatorSet ValidatedFinder::next_set(const Columns& pool) {
  const bool is_first = sets_found_ == 0;
  if (sets_found_ == options_.max_sets ||
      (!specific_ && sets_found_ == options_.max_profile_sets)) {
    return {};
  }
  const Probe& probe = specific_ ? specific_effect_ : any_effect_;
  const Finding finding = specific_ && is_first ? first_finding_ : probe.find(pool);
  // Errors after selection flatter, so what stops chance sets is the test on the whole remainder.
  if (specific_ && !shows_specific(finding)) return {};
  auto model = trainer_->fit(pool, Need::kUnseen);
  if (!specific_ && !is_first && p_value(finding, *model) > kFurtherSetLevel) return {};

  const Columns members = finding.members();
  model = shrink(std::move(model), members, specific_ ? members : Columns());
  const double gain = error(NoModel()) - error(*model);
  if (gain <= options_.keep * best_gain_) return {};
  best_gain_ = std::max(best_gain_, gain);
  ++sets_found_;
  std::vector<int> signs = probe.signs(model->columns);
  return {std::move(model), std::move(signs)};
}

}  // namespace regsets
