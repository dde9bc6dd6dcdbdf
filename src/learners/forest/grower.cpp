#include "learners/forest/grower.h"

#include <algorithm>

#include "runtime/parallel.h"

namespace regsets {
namespace {

// The regulators are shuffled again once the searches have read the ranks this many times over.
// Large nodes, which decide most, thus get nearly independent candidates.
constexpr std::size_t kReadsPerShuffle = 4;

constexpr int kSlowNodeSize = 64;

}  // namespace

// The pairs begin with those of the spare node, which fills up a group.
Grower::Grower(const RankTable& ranks, const Values& response, const ForestOptions& options)
    : ranks_(ranks),
      response_(response),
      options_(options),
      splitter_(choose_splitter(options.allow_avx2)),
      shuffled_(ranks),
      pairs_(ranks.rows(), {1, 0}),
      pair_count_(ranks.rows()),
      first_bud_by_size_(ranks.rows() + 1, kNoBud),
      scratch_(ranks.rows()) {}

void Grower::start(ForestModel& model, bool keep_trees, std::uint64_t key) {
  model_ = &model;
  keep_trees_ = keep_trees;
  random_ = Random(key);
  candidates_ = options_.mtry.at(model.columns.size() - 1);
  model.importance.assign(model.columns.size(), 0);
  shuffled_.reset(model.columns, candidates_);
  cells_until_shuffle_ = 0;

  group_.ranks = shuffled_.data();
  group_.stride = static_cast<int>(shuffled_.stride());
  group_.regulators = static_cast<int>(model.columns.size());
  group_.short_ranks = ranks_.has_short_ranks();
  group_.candidates = candidates_;
  group_.min_leaf = options_.min_leaf;
}

inline void Grower::add_bud(std::int32_t first_pair, std::size_t size) {
  buds_[bud_count_] = {first_pair, first_bud_by_size_[size]};
  first_bud_by_size_[size] = static_cast<std::int32_t>(bud_count_++);
}

void Grower::plant(const std::vector<BaggedPair>& ordered,
                   const std::vector<std::uint16_t>& weights) {
  if (pairs_.size() < pair_count_ + ordered.size()) pairs_.resize(2 * pair_count_);
  BaggedPair* const first = &pairs_[pair_count_];
  BaggedPair* next = first;
  int heaviest = group_.heaviest;
  for (const BaggedPair& pair : ordered) {
    const std::uint16_t weight = weights[pair.row()];
    *next = {pair.row_and_weight | weight, pair.response};
    next += weight > 0;
    heaviest = std::max<int>(heaviest, weight);
  }
  group_.heaviest = heaviest;

  if (keep_trees_) {
    model_->trees.roots.push_back(model_->trees.nodes.size() + bud_count_);
  }
  buds_.resize(std::max(buds_.size(), bud_count_ + 1));
  add_bud(static_cast<std::int32_t>(pair_count_), next - first);
  pair_count_ += next - first;
}

void Grower::grow(Values* in_bag_sums) {
  in_bag_sums_ = in_bag_sums;
  group_.pairs = pairs_.data();
  std::vector<Node>& nodes = model_->trees.nodes;
  first_node_ = nodes.size();
  const std::size_t most_nodes = bud_count_ + 2 * (pair_count_ / options_.min_leaf);
  buds_.resize(std::max(buds_.size(), most_nodes));
  if (keep_trees_) nodes.resize(first_node_ + most_nodes);

  for (int size = static_cast<int>(ranks_.rows()); size >= 1; --size) {
    std::int32_t bud = std::exchange(first_bud_by_size_[size], kNoBud);
    if (size / 2 >= options_.min_leaf) {
      while (bud != kNoBud) bud = split_group(bud, size);
    } else if (keep_trees_) {
      for (; bud != kNoBud; bud = buds_[bud].next) make_leaf(bud, size);
    }
  }

  if (keep_trees_) nodes.resize(first_node_ + bud_count_);
  pair_count_ = ranks_.rows();
  bud_count_ = 0;
  group_.heaviest = 0;
}

inline void Grower::shuffle_when_due(std::size_t cells_to_read) {
  if (cells_until_shuffle_ == 0) {
    stop_if_cancelled();
    shuffled_.shuffle(random_);
    cells_until_shuffle_ = kReadsPerShuffle * shuffled_.cells();
  }
  cells_until_shuffle_ -= std::min(cells_to_read, cells_until_shuffle_);
}

// Splits the first few buds of a list, and gives the rest of it.
std::int32_t Grower::split_group(std::int32_t bud, int size) {
  SplitGroup& group = group_;
  std::array<std::int32_t, kGroupNodes> buds{};
  group.first_pair = {};
  group.window = {};
  Random random = random_;
  int count = 0;
  for (; count < kGroupNodes && bud != kNoBud; ++count, bud = buds_[bud].next) {
    buds[count] = bud;
    group.first_pair[count] = buds_[bud].first_pair;
    group.window[count] = static_cast<std::int32_t>(random.below(group.regulators));
  }
  random_ = random;
  group.count = count;
  group.size = size;
  shuffle_when_due(static_cast<std::size_t>(count) * size * candidates_);
  if (size >= kSlowNodeSize) stop_if_cancelled();
  splitter_(group, scratch_);

  for (int node = 0; node < count; ++node) {
    const int left_size = group.left_size[node];
    if (left_size == size) {
      if (keep_trees_) make_leaf(buds[node], size);
      continue;
    }
    const int member = shuffled_.member(group.place[node]);
    const double unit = group.unit[node];
    if (keep_trees_) {
      const int column = model_->columns[member];
      model_->trees.nodes[first_node_ + buds[node]] = {
          ranks_.threshold(column, group.lower[node], group.upper[node]), column,
          static_cast<std::uint32_t>(first_node_ + bud_count_)};
    }
    model_->importance[member] += group.score[node] * unit * unit;
    add_bud(group.first_pair[node], left_size);
    add_bud(group.first_pair[node] + left_size, size - left_size);
  }
  return bud;
}

inline void Grower::make_leaf(std::int32_t bud, int size) {
  const BaggedPair* pairs = &pairs_[buds_[bud].first_pair];
  // Sums are taken from the first response, so that equal responses give exactly that value.
  double value = response_[pairs[0].row()];
  if (size > 1) {
    int weight = 0;
    double sum = 0;
    for (int i = 0; i < size; ++i) {
      weight += pairs[i].weight();
      sum += pairs[i].weight() * (response_[pairs[i].row()] - value);
    }
    value += sum / weight;
  }
  model_->trees.nodes[first_node_ + bud] = {value, 0, 0};
  if (in_bag_sums_ == nullptr) return;
  for (int i = 0; i < size; ++i) (*in_bag_sums_)[pairs[i].row()] += value;
}

}  // namespace regsets
