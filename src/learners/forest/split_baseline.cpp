#include <algorithm>
#include <cstring>

#include "learners/forest/sorting_network.h"
#include "learners/forest/split.h"
// The kernel needs the headers above.
#include "learners/forest/split_kernel.h"

namespace regsets {
namespace {

// Portable vectors of 128 bits: SSE2 on x86-64 and NEON on Arm.
struct BaselineLanes {
  static constexpr int kCount = 4;
  using Ints = std::int32_t __attribute__((vector_size(16), may_alias));
  using Bits = std::uint32_t __attribute__((vector_size(16)));
  using Floats = float __attribute__((vector_size(16)));

  static Ints numbers() { return Ints{0, 1, 2, 3}; }

  static Ints rank_keys(const Rank* ranks) {
    std::uint16_t narrow __attribute__((vector_size(8)));
    std::memcpy(&narrow, ranks, sizeof(narrow));
    return Ints(__builtin_convertvector(narrow, Bits) << 16);
  }

  template <typename T>
  static Ints gather(const T* values, Ints index) {
    return Ints{values[index[0]], values[index[1]], values[index[2]], values[index[3]]};
  }

  static Ints gather_rank_keys(const Rank* ranks, Ints index) {
    return Ints(Bits(gather(ranks, index)) << 16);
  }

  static void copy_pairs(const BaggedPair* const* from, std::ptrdiff_t i, BaggedPair* to) {
#pragma GCC unroll 4
    for (int node = 0; node < kCount; ++node) to[node] = from[node][i];
  }

  static Ints rows_and_weights(const BaggedPair* pairs) {
    return Ints(Bits{pairs[0].row_and_weight, pairs[1].row_and_weight, pairs[2].row_and_weight,
                     pairs[3].row_and_weight});
  }

  static Floats responses(const BaggedPair* pairs) {
    return Floats{pairs[0].response, pairs[1].response, pairs[2].response, pairs[3].response};
  }

  static Ints choose(Ints mask, Ints yes, Ints no) { return no ^ ((yes ^ no) & mask); }

  static void order(Ints& low, Ints& high) {
    const Ints swap = (low ^ high) & (low > high);
    low ^= swap;
    high ^= swap;
  }

  static Ints largest(Ints values) {
    return Ints{} + std::max(std::max(+values[0], +values[1]), std::max(+values[2], +values[3]));
  }
};

}  // namespace

void split_with_baseline(SplitGroup& group, SplitScratch& scratch) {
  SplitKernel<BaselineLanes>::split(group, scratch);
}

}  // namespace regsets
