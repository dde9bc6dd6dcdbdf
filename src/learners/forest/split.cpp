#include "learners/forest/split.h"

#include "learners/forest/sorting_network.h"

namespace regsets {

// Keys are sorted in whole blocks, which may reach past the last pair.
SplitScratch::SplitScratch(std::size_t max_size) : rows(max_size), keys(max_size + 8) {}

void SplitScratch::plan_merges(int block_count, int block_rows) {
  if (block_count == blocks) return;
  blocks = block_count;
  merges.clear();
  for_each_comparison(blocks, 2, [&](int low, int high) {
    merges.emplace_back(low * block_rows, high * block_rows);
  });
}

#ifdef REGSETS_HAS_AVX2
bool cpu_has_avx2() { return __builtin_cpu_supports("avx2") != 0; }

Splitter choose_splitter(bool allow_avx2) {
  return allow_avx2 && cpu_has_avx2() ? split_with_avx2 : split_with_baseline;
}
#else
bool cpu_has_avx2() { return false; }

Splitter choose_splitter(bool /*allow_avx2*/) { return split_with_baseline; }
#endif

}  // namespace regsets
