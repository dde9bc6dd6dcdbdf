// The classic ranked edge list: one model for each target.
#pragma once

#include <cstdint>
#include <mutex>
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

// Keeps the heaviest edges, whatever the order in which threads deliver them.
class TopEdges {
 public:
  explicit TopEdges(std::size_t limit) : limit_(limit) {}

  void add(const std::vector<Edge>& edges);
  std::vector<Edge> take();
  std::size_t offered() const { return offered_; }

 private:
  void trim();

  std::size_t limit_;
  std::size_t offered_ = 0;
  float least_weight_ = 0;
  std::vector<Edge> edges_;
  std::mutex mutex_;
};

}  // namespace regsets
