// Batcher's odd-even merge sort, as a list of comparisons.
#pragma once

#include <array>

namespace regsets {

// Calls compare(i, j) for each comparison that sorts `size` items, which come as sorted runs of
// length `run`, a power of two.
template <typename Compare>
constexpr void for_each_comparison(int size, int run, Compare compare) {
  for (; run < size; run *= 2) {
    for (int gap = run; gap >= 1; gap /= 2) {
      for (int start = gap % run; start + gap < size; start += 2 * gap) {
        for (int i = start; i < start + gap && i + gap < size; ++i) {
          if ((i ^ (i + gap)) < 2 * run) compare(i, i + gap);
        }
      }
    }
  }
}

struct SortingNetwork {
  // Enough for 16 items.
  std::array<int, 63> low{};
  std::array<int, 63> high{};
  int length = 0;
};

constexpr SortingNetwork make_network(int size, int run) {
  SortingNetwork network;
  for_each_comparison(size, run, [&network](int i, int j) {
    network.low[network.length] = i;
    network.high[network.length++] = j;
  });
  return network;
}

template <int Size, int Run>
constexpr SortingNetwork kNetwork = make_network(Size, Run);

}  // namespace regsets
