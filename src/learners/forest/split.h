// Splits a group of nodes that hold equally many pairs.
#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "learners/forest/ranks.h"

// MinGW misaligns the stack for AVX, so Windows takes the baseline path.
#if defined(__x86_64__) && !defined(_WIN32)
#define REGSETS_HAS_AVX2
#endif

namespace regsets {

constexpr int kGroupNodes = 8;
constexpr int kWeightBits = 4;
constexpr int kMaxWeight = (1 << kWeightBits) - 1;

struct BaggedPair {
  std::uint32_t row_and_weight;
  float response;

  std::uint32_t row() const { return row_and_weight >> kWeightBits; }
  int weight() const { return static_cast<int>(row_and_weight & kMaxWeight); }
};

template <typename T>
struct alignas(32) PerNode : std::array<T, kGroupNodes> {};

struct SplitGroup {
  // A node's pairs ascend in response, so its ends give its range. Splitting moves the left
  // child's pairs to the front and keeps that order. Spare nodes point to pairs of one response.
  BaggedPair* pairs;
  PerNode<std::int32_t> first_pair;
  int count;
  int size;
  int heaviest;  // no pair has a larger weight

  const Rank* ranks;
  int stride;
  int regulators;
  bool short_ranks;
  PerNode<std::int32_t> window;  // the place of the first candidate
  int candidates;
  int min_leaf;

  // The results. Of equally good candidates the first wins.
  PerNode<std::int32_t> left_size;  // equal to `size` where a node cannot be split
  PerNode<std::int32_t> place;
  PerNode<std::int32_t> lower;  // the ranks on either side of the cut
  PerNode<std::int32_t> upper;
  PerNode<float> score;  // the gain is score * unit^2
  PerNode<float> unit;
};

// Memory that every group reuses.
struct SplitScratch {
  explicit SplitScratch(std::size_t max_size);

  // Lists the merges that sort this many blocks, which are already sorted two by two.
  void plan_merges(int block_count, int block_rows);

  struct Row {
    PerNode<BaggedPair> pairs;
    PerNode<std::int32_t> offset;
    PerNode<std::int32_t> payload;
  };
  std::vector<Row> rows;
  std::vector<PerNode<std::int32_t>> keys;
  std::vector<std::pair<int, int>> merges;
  int blocks = 0;
};

using Splitter = void (*)(SplitGroup&, SplitScratch&);

void split_with_baseline(SplitGroup& group, SplitScratch& scratch);
void split_with_avx2(SplitGroup& group, SplitScratch& scratch);

bool cpu_has_avx2();
Splitter choose_splitter(bool allow_avx2);

}  // namespace regsets
