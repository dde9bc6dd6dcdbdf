// The classic ranked edge list: one model for each target.
#pragma once

#include <cstdint>
#include <vector>

#include "search/probe.h"
#include "search/target.h"

namespace regsets {

struct Edge {
  float weight;
  std::int32_t target;
  std::int32_t regulator;
  std::int32_t sign;
};

// How often each regulator is the one that best explains a gene of the panel, against the average
// regulator. Real networks have hubs, so that record is evidence for its other edges.
Values hub_scores(const TermTable& terms, std::size_t regulators, std::size_t panel_size,
                  const std::function<Target(std::size_t)>& panel_gene, const Runner& run);

std::vector<Edge> weigh_edges(const Learner& learner, const TermTable& terms, const Values& hubs,
                              const Target& target, int target_number);

// Equal weights keep their order.
std::vector<Edge> heaviest_first(std::vector<std::vector<Edge>> by_target);

}  // namespace regsets
