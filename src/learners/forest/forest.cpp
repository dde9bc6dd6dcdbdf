#include "learners/forest/forest.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "learners/forest/grower.h"

namespace regsets {
namespace {

// Trees grow together in groups, whose pairs should stay in the cache.
constexpr std::size_t kPairsInGroup = 16384;

// Pairs in order of response. Floats keep their precision when centred on the median, even beside
// a huge outlier.
std::vector<BaggedPair> order_pairs(const Values& response, double& unit) {
  std::vector<std::uint16_t> order(response.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](auto a, auto b) { return response[a] < response[b]; });
  const double median = response[order[order.size() / 2]];
  unit = std::max(response[order.back()] - median, median - response[order.front()]);
  if (unit == 0) unit = 1;
  std::vector<BaggedPair> pairs;
  pairs.reserve(order.size());
  for (const auto row : order) {
    pairs.push_back({static_cast<std::uint32_t>(row) << kWeightBits,
                     static_cast<float>((response[row] - median) / unit)});
  }
  return pairs;
}

class ForestTrainer : public Trainer {
 public:
  ForestTrainer(const RankTable& ranks, const ForestOptions& options, const Values& response,
                std::uint64_t key)
      : ranks_(ranks),
        options_(options),
        response_(response),
        key_(key),
        ordered_(order_pairs(response, unit_)),
        weights_(response.size()),
        grower_(ranks, response_, options) {}

  std::unique_ptr<Model> fit(const Columns& columns, Need need) override {
    auto model = std::make_unique<ForestModel>();
    model->columns = columns;
    const std::size_t rows = response_.size();
    const bool predicts_training = need == Need::kFitted || need == Need::kUnseen;
    Values sums(rows);
    std::vector<int> votes(rows);

    std::uint64_t key = stream_key(key_, "candidates");
    grower_.start(*model, need != Need::kImportance, stream_key(key, columns.size()));
    const int group = static_cast<int>(std::max<std::size_t>(1, kPairsInGroup / rows));
    for (int first = 0; first < options_.trees; first += group) {
      out_of_bag_.clear();
      for (int tree = first; tree < std::min(first + group, options_.trees); ++tree) {
        draw_bootstrap(key_, tree, weights_);
        grower_.plant(ordered_, weights_);
        if (predicts_training) list_out_of_bag(model->trees.roots.back());
      }
      grower_.grow(need == Need::kFitted ? &sums : nullptr);
      model->trees.descend(ranks_.values(), out_of_bag_);
      for (const Descent& descent : out_of_bag_) {
        sums[descent.row] += model->trees.nodes[descent.node].value;
        ++votes[descent.row];
      }
    }

    const double to_variance = unit_ * unit_ / static_cast<double>(rows) / options_.trees;
    for (double& importance : model->importance) importance *= to_variance;
    if (need == Need::kFitted) votes.assign(rows, options_.trees);
    if (predicts_training) model->training_predictions = average(sums, votes);
    return model;
  }

 private:
  void list_out_of_bag(std::uint32_t root) {
    std::size_t count = out_of_bag_.size();
    out_of_bag_.resize(count + weights_.size());
    for (std::uint32_t row = 0; row < weights_.size(); ++row) {
      out_of_bag_[count] = {root, row};
      count += weights_[row] == 0;
    }
    out_of_bag_.resize(count);
  }

  // A pair that every tree drew is predicted by the mean of the others.
  Values average(Values sums, const std::vector<int>& votes) const {
    const double total = std::accumulate(response_.begin(), response_.end(), 0.0);
    const auto others = static_cast<double>(response_.size() - 1);
    for (std::size_t row = 0; row < sums.size(); ++row) {
      sums[row] = votes[row] > 0 ? sums[row] / votes[row] : (total - response_[row]) / others;
    }
    return sums;
  }

  const RankTable& ranks_;
  const ForestOptions& options_;
  Values response_;
  std::uint64_t key_;
  double unit_ = 1;
  std::vector<BaggedPair> ordered_;
  std::vector<std::uint16_t> weights_;
  std::vector<Descent> out_of_bag_;
  Grower grower_;
};

}  // namespace

void draw_bootstrap(std::uint64_t key, int tree, std::vector<std::uint16_t>& weights) {
  Random random(stream_key(key, tree));
  const std::size_t rows = weights.size();
  std::fill(weights.begin(), weights.end(), 0);
  for (std::size_t drawn = 0; drawn < rows;) {
    std::uint16_t& weight = weights[random.below(rows)];
    // The cap binds for about one pair in 10^14.
    if (weight == kMaxWeight) continue;
    ++weight;
    ++drawn;
  }
}

std::unique_ptr<Trainer> ForestLearner::trainer(const Values& response, std::uint64_t key) const {
  return std::make_unique<ForestTrainer>(ranks_, options_, response, key);
}

}  // namespace regsets
