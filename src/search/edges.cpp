#include "search/edges.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <mutex>
#include <numeric>

namespace regsets {
namespace {

constexpr double kCarry = 0.5;

// Keeps an edge whose effect has no slope in the ranking.
constexpr double kLeastCorrelation = 0.05;

// Every regulator starts as the best for this many genes.
constexpr double kHubPrior = 0.3;

}  // namespace

Values hub_scores(const TermTable& terms, std::size_t regulators, std::size_t panel_size,
                  const std::function<Target(std::size_t)>& panel_gene, const Runner& run) {
  // Whole numbers add up to the same in any order.
  constexpr double kOne = 0x1p40;
  std::vector<std::int64_t> counts(regulators);
  std::mutex mutex;
  run(panel_size, [&](std::size_t index, std::size_t /*worker*/) {
    const Target gene = panel_gene(index);
    Values shares = Probe(terms, gene.next, gene.current.own).partial_correlations(gene.candidates);
    // The eighth power gives most of a gene's vote to its best regulator.
    for (double& share : shares) {
      for (int squaring = 0; squaring < 3; ++squaring) share *= share;
    }
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    if (!(total > 1e-100)) return;
    const double scale = kOne / total;
    const std::lock_guard<std::mutex> lock(mutex);
    for (std::size_t i = 0; i < shares.size(); ++i) {
      counts[gene.candidates[i]] += static_cast<std::int64_t>(shares[i] * scale);
    }
  });
  const double average = static_cast<double>(panel_size) / static_cast<double>(regulators);
  Values scores(regulators);
  for (std::size_t i = 0; i < regulators; ++i) {
    scores[i] = (static_cast<double>(counts[i]) / kOne + kHubPrior) / (average + kHubPrior);
  }
  return scores;
}

std::vector<Edge> weigh_edges(const Learner& learner, const TermTable& terms, const Values& hubs,
                              const Target& target, int target_number) {
  const Columns& pool = target.candidates;
  const Values response = Forecast{kCarry, kCarry}.response(target);
  const auto model = learner.trainer(response, target.key)->fit(pool, Need::kImportance);
  double total = 0;
  for (const double importance : model->importance) total += std::max(importance, 0.0);
  const Probe probe(terms, target.next, target.current.own);
  const Values correlations = probe.partial_correlations(pool);
  const std::vector<int> signs = probe.signs_alone(pool, correlations);

  std::vector<Edge> edges(pool.size());
  for (std::size_t i = 0; i < pool.size(); ++i) {
    const double share = model->importance[i] > 0 ? model->importance[i] / total : 0;
    const double weight = share * (std::abs(correlations[i]) + kLeastCorrelation) * hubs[pool[i]];
    edges[i] = {static_cast<float>(weight), target_number, pool[i], signs[i]};
  }
  return edges;
}

// A radix sort, since the bits of a weight order as the weight does.
std::vector<Edge> heaviest_first(std::vector<std::vector<Edge>> by_target) {
  constexpr int kDigitBits = 11;
  constexpr std::uint32_t kDigits = 1U << kDigitBits;
  std::size_t count = 0;
  for (const auto& edges : by_target) count += edges.size();
  std::vector<Edge> sorted;
  for (int shift = 0; shift < 32; shift += kDigitBits) {
    const auto digit = [shift](const Edge& edge) {
      std::uint32_t bits = 0;
      std::memcpy(&bits, &edge.weight, sizeof(bits));
      return (~bits >> shift) % kDigits;
    };
    std::vector<std::size_t> next(kDigits + 1);
    for (const auto& edges : by_target) {
      for (const Edge& edge : edges) ++next[digit(edge) + 1];
    }
    std::partial_sum(next.begin(), next.end(), next.begin());
    sorted.resize(count);
    for (const auto& edges : by_target) {
      for (const Edge& edge : edges) sorted[next[digit(edge)]++] = edge;
    }
    by_target.resize(1);
    sorted.swap(by_target[0]);
  }
  return std::move(by_target[0]);
}

}  // namespace regsets
