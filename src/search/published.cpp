#include "search/published.h"

#include "stats/tails.h"
#include "stats/vectors.h"

namespace regsets {
namespace {

constexpr std::size_t kSmallestToHalve = 4;

}  // namespace

PublishedFinder::PublishedFinder(const Learner& learner, const TermTable& terms,
                                 const Target& target, double alpha)
    : target_(target),
      alpha_(alpha),
      trainer_(learner.trainer(target.next, target.key)),
      full_(trainer_->fit(target.candidates, Need::kFitted)),
      full_errors_(squared_errors(target.next, full_->training_predictions)),
      variance_(mean(squared_errors(target.next, Values(target.next.size(), mean(target.next))))),
      probe_(terms, target.next, {}) {}

bool PublishedFinder::is_worse(const Model& model) const {
  const Values errors = squared_errors(target_.next, model.training_predictions);
  return mean(errors) > variance_ || p_exceeds(errors, full_errors_) < alpha_ / 2;
}

RegulatorSet PublishedFinder::next_set(const Columns& pool) {
  std::shared_ptr<Model> model = full_;
  if (pool != full_->columns) {
    model = trainer_->fit(pool, Need::kFitted);
    if (is_worse(*model)) return {};
  }
  while (model->columns.size() >= kSmallestToHalve) {
    auto half = trainer_->fit(most_important(*model, model->columns.size() / 2), Need::kFitted);
    if (is_worse(*half)) break;
    model = std::move(half);
  }
  return {model, probe_.signs(model->columns)};
}

}  // namespace regsets
