// The rule of Shen et al.: halve the regulators while the training error is not significantly
// worse than with all of them.
#pragma once

#include "search/probe.h"
#include "search/search.h"

namespace regsets {

class PublishedFinder : public SetFinder {
 public:
  // `terms` serves only to give the members their signs.
  PublishedFinder(const Learner& learner, const TermTable& terms, const Target& target,
                  double alpha);

  RegulatorSet next_set(const Columns& pool) override;

  const Model& full_model() const { return *full_; }

 private:
  bool is_worse(const Model& model) const;

  const Target& target_;
  double alpha_;
  std::unique_ptr<Trainer> trainer_;
  std::shared_ptr<Model> full_;
  Values full_errors_;
  double variance_;
  Probe probe_;
};

}  // namespace regsets
