// Grows many trees together, largest nodes first. Nodes of one size then come in a row, so that
// they can share a vector and loops have predictable lengths.
#pragma once

#include "learners/forest/forest.h"
#include "learners/forest/split.h"

namespace regsets {

class Grower {
 public:
  Grower(const RankTable& ranks, const Values& response, const ForestOptions& options);

  // Begins a forest on `model.columns`. Its importances are sums of squares of the pairs' floats.
  void start(ForestModel& model, bool keep_trees, std::uint64_t key);

  // `ordered` holds every pair, without a weight, in order of response.
  void plant(const std::vector<BaggedPair>& ordered, const std::vector<std::uint16_t>& weights);

  // Grows the planted trees, and adds each drawn pair's leaf values to `in_bag_sums`, if given.
  void grow(Values* in_bag_sums);

 private:
  static constexpr std::int32_t kNoBud = -1;

  // A node that is yet to be split or made a leaf. Buds of one size form a list.
  struct Bud {
    std::int32_t first_pair;
    std::int32_t next;
  };

  void add_bud(std::int32_t first_pair, std::size_t size);
  std::int32_t split_group(std::int32_t bud, int size);
  void make_leaf(std::int32_t bud, int size);
  void shuffle_when_due(std::size_t cells_to_read);

  const RankTable& ranks_;
  const Values& response_;
  const ForestOptions& options_;
  Splitter splitter_;
  ShuffledRanks shuffled_;
  Random random_{0};

  ForestModel* model_ = nullptr;
  Values* in_bag_sums_ = nullptr;
  bool keep_trees_ = false;
  int candidates_ = 1;
  std::size_t cells_until_shuffle_ = 0;

  std::vector<BaggedPair> pairs_;
  std::size_t pair_count_;
  std::vector<Bud> buds_;
  std::size_t bud_count_ = 0;
  std::size_t first_node_ = 0;  // the node of bud 0
  std::vector<std::int32_t> first_bud_by_size_;
  SplitGroup group_{};
  SplitScratch scratch_;
};

}  // namespace regsets
