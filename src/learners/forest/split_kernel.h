// Splitting, written once for any vector width. Lanes are nodes, except in a search of many
// candidates, where they are one node's candidates.
//
// A source file includes split.h and sorting_network.h, selects its instruction set, and only then
// includes this. `Lanes` gives the vector types and the few operations that they lack.
#pragma once

#include "learners/forest/cut_kernel.h"

namespace regsets {

template <typename Lanes>
class SplitKernel {
 public:
  static void split(SplitGroup& group, SplitScratch& scratch) {
    for (int first = 0; first < group.count; first += Lanes::kCount) {
      SplitKernel(group, scratch, first).run();
    }
  }

 private:
  using Ints = typename Lanes::Ints;
  using Floats = typename Lanes::Floats;
  using Bits = typename Lanes::Bits;
  using Cuts = CutKernel<Lanes>;
  using Cut = typename Cuts::Cut;
  using Row = SplitScratch::Row;

  static constexpr int kRowInts = sizeof(Row) / sizeof(std::int32_t);

  // A short rank leaves room for the payload in the key. A long one carries the pair's number.
  template <bool Short>
  struct CandidateKeys {
    static constexpr int kRankMask = Short ? -(1 << kPayloadBits) : -(1 << 16);
    const Rank* window;
    const std::int32_t* offsets;
    const std::int32_t* payloads;
    float weight;

    [[gnu::always_inline]] Ints key(std::ptrdiff_t pair) const {
      return Lanes::rank_keys(window + offsets[pair * kRowInts]) |
             (Short ? payloads[pair * kRowInts] : static_cast<int>(pair));
    }

    [[gnu::always_inline]] Ints payload(Ints key) const {
      return Short ? key : Lanes::gather(payloads, (key & 0xFFFF) * kRowInts);
    }
  };

  struct NodeKeys {
    static constexpr int kRankMask = CandidateKeys<true>::kRankMask;
    const Rank* ranks;
    const Row* rows;
    Ints place;
    Floats weight;

    [[gnu::always_inline]] Ints key(std::ptrdiff_t pair) const {
      return Lanes::gather_rank_keys(ranks, load(rows[pair].offset) + place) |
             load(rows[pair].payload);
    }

    [[gnu::always_inline]] static Ints payload(Ints key) { return key; }
  };

  SplitKernel(SplitGroup& group, SplitScratch& scratch, int first)
      : group_(group),
        scratch_(scratch),
        rows_(scratch.rows.data()),
        first_(first),
        count_(group.count - first < Lanes::kCount ? group.count - first : Lanes::kCount),
        size_(group.size) {}

  template <typename T>
  [[gnu::always_inline]] static Ints load(const PerNode<T>& values, int first = 0) {
    return *reinterpret_cast<const Ints*>(values.data() + first);
  }

  template <typename T>
  [[gnu::always_inline]] static void store(Ints lanes, PerNode<T>& values, int first = 0) {
    *reinterpret_cast<Ints*>(values.data() + first) = lanes;
  }

  [[gnu::always_inline]] static Floats to_floats(Ints values) {
    return __builtin_convertvector(values, Floats);
  }

  [[gnu::always_inline]] static Ints to_ints(Floats values) {
    return __builtin_convertvector(values, Ints);
  }

  [[gnu::always_inline]] static Floats larger(Floats a, Floats b) {
    return Floats(Lanes::choose(a > b, Ints(a), Ints(b)));
  }

  void run() {
    copy_pairs();
    write_payloads();
    scratch_.plan_merges((size_ + kBlockRows - 1) / kBlockRows, kBlockRows);
    if (group_.short_ranks) {
      search_by_size(std::make_integer_sequence<int, kRegisterRows - 1>());
    } else if (size_ == 2) {
      search<false, 2>();
    } else {
      search<false, 0>();
    }
    partition();
  }

  [[gnu::always_inline]] void copy_pairs() {
    const BaggedPair* from[Lanes::kCount];
#pragma GCC unroll 8
    for (int node = 0; node < Lanes::kCount; ++node) {
      from[node] = group_.pairs + group_.first_pair[first_ + node];
    }
    Row* row = rows_;
    for (std::ptrdiff_t i = 0, size = size_; i < size; ++i, ++row) {
      Lanes::copy_pairs(from, i, row->pairs.data());
    }
  }

  [[gnu::always_inline]] void write_payloads() {
    Row* const rows = rows_;
    Row* const last = rows + size_ - 1;
    const Floats lowest = Lanes::responses(rows->pairs.data());
    const Floats range = Lanes::responses(last->pairs.data()) - lowest;
    const Floats span = larger(range, Floats{} + 1e-25F);

    // The sum is kept in two integers, because a float drifts over thousands of pairs.
    const Floats to_fixed = 0x1p26F / span;
    Ints total_weight{};
    Ints high{};
    Ints low{};
    for (const Row* row = rows; row <= last; ++row) {
      const Ints pair_weight = Lanes::rows_and_weights(row->pairs.data()) & kMaxWeight;
      const Floats above = Lanes::responses(row->pairs.data()) - lowest;
      const Ints term = to_ints(to_floats(pair_weight) * above * to_fixed);
      total_weight += pair_weight;
      high += term >> 15;
      low += term & 0x7FFF;
    }
    const Floats weight = to_floats(total_weight);
    const Floats mean = (to_floats(high) * 0x1p15F + to_floats(low)) * (span * 0x1p-26F / weight);
    // Neither a payload nor a sum of payloads may overflow.
    const Floats room = larger(Floats{} + static_cast<float>(group_.heaviest), weight * 0x1p-13F);
    const Floats unit = larger(mean, span - mean) * room * (1.02F / kMaxResponse);

    // What rounding takes from one pair goes to the next, and the last pair closes the sum.
    constexpr int kFractionBits = 12;
    const Floats scale = static_cast<float>(1 << kFractionBits) / unit;
    const int stride = group_.stride;
    Ints carry{};
    Ints total{};
    for (Row* row = rows; row <= last; ++row) {
      const Ints row_and_weight = Lanes::rows_and_weights(row->pairs.data());
      const Ints pair_weight = row_and_weight & kMaxWeight;
      const Floats centred = Lanes::responses(row->pairs.data()) - lowest - mean;
      carry += to_ints(to_floats(pair_weight) * centred * scale);
      const Ints response = row == last ? -total : carry >> kFractionBits;
      carry &= (1 << kFractionBits) - 1;
      total += response;
      const Ints payload = Ints(Bits(response) << kWeightBits) | pair_weight;
      store(payload & ((1 << kPayloadBits) - 1), row->payload);
      store((row_and_weight >> kWeightBits) * stride, row->offset);
    }
    weight_ = weight;
    varies_ = range > 0.0F;
    store(Ints(unit), group_.unit, first_);
  }

  template <int... Index>
  [[gnu::always_inline]] void search_by_size(std::integer_sequence<int, Index...>) {
    static constexpr void (SplitKernel::*kSmall[])() = {&SplitKernel::search<true, Index + 2>...};
    size_ <= kRegisterRows ? (this->*kSmall[size_ - 2])() : search<true, 0>();
  }

  template <bool Short, int Size>
  void search() {
    // Any regulator that tells two pairs apart is as good as another.
    const int candidates = Size == 2 ? 1 : group_.candidates;
    // Both ways give the same cuts. A gathered key costs about twice as much as a loaded one.
    const bool across_nodes = Short && 2 * candidates <= count_;
    if constexpr (Short) {
      if (across_nodes) search_across_nodes<Size>(candidates);
    }
    const int regulators = group_.regulators;
    const int window = group_.candidates > 8 ? group_.candidates : 8;
    for (int node = 0; node < count_; ++node) {
      if (varies_[node] == 0 || (across_nodes && score_[node] >= 0)) continue;
      // When no candidate can split a node, the other regulators get their turn.
      int tried = across_nodes ? candidates : 0;
      for (score_[node] = -1; score_[node] < 0 && tried < regulators;) {
        const int left = regulators - tried;
        const int count = tried == 0 ? candidates : (window < left ? window : left);
        const int place = group_.window[first_ + node] + tried;
        search_node<Short, Size>(node, place < regulators ? place : place - regulators, count);
        tried += count;
      }
    }
  }

  template <int Size>
  [[gnu::always_inline]] void search_across_nodes(int candidates) {
    NodeKeys keys{group_.ranks, rows_, load(group_.window, first_), weight_};
    Cut best;
    Ints place{};
    for (int candidate = 0; candidate < candidates; ++candidate, keys.place += 1) {
      const Cut cut = Cuts::template cut<Size>(keys, size_, group_.min_leaf, scratch_);
      const Ints better = cut.score > best.score;
      best.take(better, cut);
      place = Lanes::choose(better, keys.place, place);
    }
    store(best.score, score_);
    store(place, group_.place, first_);
    store((best.lower & NodeKeys::kRankMask) >> 16, group_.lower, first_);
    store((best.upper & NodeKeys::kRankMask) >> 16, group_.upper, first_);
  }

  template <bool Short, int Size>
  [[gnu::always_inline]] void search_node(int node, int window, int candidates) {
    using Keys = CandidateKeys<Short>;
    Keys keys{group_.ranks + window, &rows_->offset[node], &rows_->payload[node], weight_[node]};
    const int min_leaf = group_.min_leaf;
    Cut best;
    Ints winner{};
    for (int first = 0; first < candidates; first += Lanes::kCount, keys.window += Lanes::kCount) {
      const Cut cut = Cuts::template cut<Size>(keys, size_, min_leaf, scratch_);
      const Ints candidate = Lanes::numbers() + first;
      const Ints better = (cut.score > best.score) & (candidate < candidates);
      best.take(better, cut);
      winner = Lanes::choose(better, candidate, winner);
    }
    const Ints top = Lanes::largest(best.score);
    const int candidate = ~Lanes::largest(~(winner | ((best.score != top) & INT32_MAX)))[0];
    const int lane = candidate & (Lanes::kCount - 1);
    score_[node] = top[0];
    group_.place[first_ + node] = window + candidate;
    group_.lower[first_ + node] = (best.lower[lane] & Keys::kRankMask) >> 16;
    group_.upper[first_ + node] = (best.upper[lane] & Keys::kRankMask) >> 16;
  }

  [[gnu::always_inline]] void partition() {
    const Ints splits = varies_ & (load(score_) >= 0);
    const Ints place = load(group_.place, first_) & splits;
    const Ints lower = load(group_.lower, first_);
    const Rank* ranks = group_.ranks;
    Row* const end = rows_ + size_;
    Ints left_size = Ints{} + size_;
    for (Row* row = rows_; row != end; ++row) {
      const Ints rank = Lanes::gather_rank_keys(ranks, load(row->offset) + place) >> 16;
      const Ints goes_right = splits & (rank > lower);
      store(goes_right, row->payload);
      left_size += goes_right;
    }
    store(left_size, group_.left_size, first_);
    store(Ints(Floats(load(score_) & splits) * weight_), group_.score, first_);

    Ints next_left = load(group_.first_pair, first_);
    Ints next_right = next_left + left_size;
    for (Row* row = rows_; row != end; ++row) {
      const Ints goes_right = load(row->payload);
      store(Lanes::choose(goes_right, next_right, next_left), row->offset);
      next_right -= goes_right;
      next_left += goes_right + 1;
    }
    // Reading four moves before making them keeps each read from waiting on the last write.
    BaggedPair* pairs = group_.pairs;
    for (int node = 0; node < count_; node += 4) {
      for (const Row* row = rows_; row != end; ++row) {
        std::int32_t to[4];
        std::uint64_t moved[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; ++i) {
          to[i] = row->offset[node + i];
          __builtin_memcpy(&moved[i], &row->pairs[node + i], sizeof(BaggedPair));
        }
#pragma GCC unroll 4
        for (int i = 0; i < 4; ++i) __builtin_memcpy(&pairs[to[i]], &moved[i], sizeof(BaggedPair));
      }
    }
  }

  SplitGroup& group_;
  SplitScratch& scratch_;
  Row* rows_;
  int first_;
  int count_;
  int size_;
  Floats weight_{};
  Ints varies_{};
  PerNode<std::int32_t> score_{};
};

}  // namespace regsets
