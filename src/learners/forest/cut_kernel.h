// The best cut in each lane of a vector. A lane holds one node's pairs, as keys that begin with
// their rank on one candidate. All lanes are sorted at once, then scanned.
#pragma once

namespace regsets {

// A pair's payload is its weighted, centred response in fixed point, above its bootstrap weight.
// A node's responses sum to zero. Integer sums make every instruction set agree.
constexpr int kPayloadBits = 32 - kShortRankBits;
constexpr int kMaxResponse = (1 << (kPayloadBits - kWeightBits - 1)) - 1;

constexpr int kBlockRows = 8;
constexpr int kRegisterRows = 2 * kBlockRows;

// `Keys` gives key(pair), payload(key), the lanes' total `weight`, and kRankMask.
template <typename Lanes>
struct CutKernel {
  using Ints = typename Lanes::Ints;
  using Floats = typename Lanes::Floats;
  using Bits = typename Lanes::Bits;

  // The score is (left sum)^2 / (left weight * right weight), and negative without a cut. The bits
  // of non-negative floats compare as integers.
  struct Cut {
    Ints score = Ints{} - 1;
    Ints lower{};
    Ints upper{};

    [[gnu::always_inline]] void take(Ints mask, const Cut& other) {
      score = Lanes::choose(mask, other.score, score);
      lower = Lanes::choose(mask, other.lower, lower);
      upper = Lanes::choose(mask, other.upper, upper);
    }
  };

  template <typename Keys>
  struct Scan {
    const Keys& keys;
    Ints weight{};
    Ints sum{};
    Cut best{};

    [[gnu::always_inline]] void move_left(Ints key) {
      const Ints payload = keys.payload(key);
      weight += payload & kMaxWeight;
      sum += Ints(Bits(payload) << kShortRankBits) >> (kShortRankBits + kWeightBits);
    }

    [[gnu::always_inline]] void try_cut(Ints lower, Ints upper) {
      const Floats left_weight = __builtin_convertvector(weight, Floats);
      const Floats left_sum = __builtin_convertvector(sum, Floats);
      const auto score = Ints(left_sum * left_sum / (left_weight * (keys.weight - left_weight)));
      const Ints ranks_differ = upper > (lower | ~Keys::kRankMask);
      best.take((score > best.score) & ranks_differ, {score, lower, upper});
    }
  };

  template <int Size, int Run, int... Step>
  [[gnu::always_inline]] static void sort_steps(Ints* rows, std::integer_sequence<int, Step...>) {
    (Lanes::order(rows[std::integral_constant<int, kNetwork<Size, Run>.low[Step]>::value],
                  rows[std::integral_constant<int, kNetwork<Size, Run>.high[Step]>::value]),
     ...);
  }

  template <int Size, int Run = 1>
  [[gnu::always_inline]] static void sort_in_registers(Ints* rows) {
    sort_steps<Size, Run>(rows, std::make_integer_sequence<int, kNetwork<Size, Run>.length>());
  }

  template <int Size, typename Keys>
  [[gnu::always_inline]] static Cut cut_small(const Keys& keys, int min_leaf) {
    Ints rows[Size];
#pragma GCC unroll 16
    for (int i = 0; i < Size; ++i) rows[i] = keys.key(i);
    sort_in_registers<Size>(rows);
    Scan<Keys> scan{keys};
#pragma GCC unroll 16
    for (int left = 1; left < Size; ++left) {
      scan.move_left(rows[left - 1]);
      if ((left < Size - left ? left : Size - left) >= min_leaf) {
        scan.try_cut(rows[left - 1], rows[left]);
      }
    }
    return scan.best;
  }

  template <int Rows, typename Keys>
  [[gnu::always_inline]] static void sort_run(const Keys& keys, int first, int size, Ints* sorted) {
    Ints rows[Rows];
#pragma GCC unroll 16
    for (int i = 0; i < Rows; ++i) {
      const bool is_pair = i <= Rows - kBlockRows || first + i < size;
      rows[i] = is_pair ? keys.key(first + i) : Ints{} + INT32_MAX;
    }
    sort_in_registers<Rows>(rows);
#pragma GCC unroll 16
    for (int i = 0; i < Rows; ++i) sorted[first + i] = rows[i];
  }

  // A sorting network also sorts sorted blocks, when each comparison becomes a merge.
  [[gnu::always_inline]] static void merge_blocks(Ints* low, Ints* high) {
    Ints rows[kRegisterRows];
#pragma GCC unroll 8
    for (int i = 0; i < kBlockRows; ++i) {
      rows[i] = low[i];
      rows[kBlockRows + i] = high[i];
    }
    sort_in_registers<kRegisterRows, kBlockRows>(rows);
#pragma GCC unroll 8
    for (int i = 0; i < kBlockRows; ++i) {
      low[i] = rows[i];
      high[i] = rows[kBlockRows + i];
    }
  }

  template <typename Keys>
  [[gnu::always_inline]] static Cut cut_large(const Keys& keys, int size, int min_leaf,
                                              SplitScratch& scratch) {
    auto* rows = reinterpret_cast<Ints*>(scratch.keys.data());
    int first = 0;
    for (; first + kBlockRows < size; first += kRegisterRows) {
      sort_run<kRegisterRows>(keys, first, size, rows);
    }
    if (first < size) sort_run<kBlockRows>(keys, first, size, rows);
    for (const auto& merge : scratch.merges) merge_blocks(rows + merge.first, rows + merge.second);

    Scan<Keys> scan{keys};
    for (int left = 1; left < min_leaf; ++left) scan.move_left(rows[left - 1]);
    for (int left = min_leaf; left <= size - min_leaf; ++left) {
      scan.move_left(rows[left - 1]);
      scan.try_cut(rows[left - 1], rows[left]);
    }
    return scan.best;
  }

  // Size 0 stands for any size, sorted in memory.
  template <int Size, typename Keys>
  [[gnu::always_inline]] static Cut cut(const Keys& keys, int size, int min_leaf,
                                        SplitScratch& scratch) {
    if constexpr (Size > 0) {
      return cut_small<Size>(keys, min_leaf);
    } else {
      return cut_large(keys, size, min_leaf, scratch);
    }
  }
};

}  // namespace regsets
