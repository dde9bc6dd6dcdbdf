#include "learners/forest/sorting_network.h"
#include "learners/forest/split.h"

#ifdef REGSETS_HAS_AVX2
#include <immintrin.h>

// Only what follows is compiled for AVX2, so no shared inline function can come to need it.
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2")
#endif

#include "learners/forest/split_kernel.h"

namespace regsets {
namespace {

struct Avx2Lanes {
  static constexpr int kCount = 8;
  using Ints = std::int32_t __attribute__((vector_size(32), may_alias));
  using Bits = std::uint32_t __attribute__((vector_size(32)));
  using Floats = float __attribute__((vector_size(32)));

  static Ints numbers() { return Ints{0, 1, 2, 3, 4, 5, 6, 7}; }

  static Ints rank_keys(const Rank* ranks) {
    const __m128i narrow = _mm_loadu_si128(reinterpret_cast<const __m128i*>(ranks));
    return Ints(_mm256_slli_epi32(_mm256_cvtepu16_epi32(narrow), 16));
  }

  static Ints gather(const std::int32_t* values, Ints index) {
    return Ints(_mm256_i32gather_epi32(values, __m256i(index), sizeof(std::int32_t)));
  }

  // Reads one rank too many, which the padding of the ranks allows.
  static Ints gather_rank_keys(const Rank* ranks, Ints index) {
    const auto* words = reinterpret_cast<const int*>(ranks);
    return Ints(_mm256_slli_epi32(_mm256_i32gather_epi32(words, __m256i(index), sizeof(Rank)), 16));
  }

  static __m128d two_pairs(const BaggedPair* first, const BaggedPair* second) {
    const __m128 low = _mm_castsi128_ps(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(first)));
    return _mm_castps_pd(_mm_loadh_pi(low, reinterpret_cast<const __m64*>(second)));
  }

  static void copy_pairs(const BaggedPair* const* from, std::ptrdiff_t i, BaggedPair* to) {
#pragma GCC unroll 4
    for (int node = 0; node < kCount; node += 2) {
      _mm_store_pd(reinterpret_cast<double*>(to + node),
                   two_pairs(from[node] + i, from[node + 1] + i));
    }
  }

  template <int Pick>
  static Floats field(const BaggedPair* pairs) {
    const auto* words = reinterpret_cast<const float*>(pairs);
    return _mm256_shuffle_ps(_mm256_loadu2_m128(words + 8, words),
                             _mm256_loadu2_m128(words + 12, words + 4), Pick);
  }

  static Ints rows_and_weights(const BaggedPair* pairs) { return Ints(field<0x88>(pairs)); }
  static Floats responses(const BaggedPair* pairs) { return field<0xDD>(pairs); }

  static Ints choose(Ints mask, Ints yes, Ints no) {
    return Ints(_mm256_blendv_epi8(__m256i(no), __m256i(yes), __m256i(mask)));
  }

  static void order(Ints& low, Ints& high) {
    const auto first = __m256i(low);
    low = Ints(_mm256_min_epi32(first, __m256i(high)));
    high = Ints(_mm256_max_epi32(first, __m256i(high)));
  }

  static Ints largest(Ints values) {
    auto top = __m256i(values);
    top = _mm256_max_epi32(top, _mm256_permute2x128_si256(top, top, 1));
    top = _mm256_max_epi32(top, _mm256_shuffle_epi32(top, 0x4E));
    return Ints(_mm256_max_epi32(top, _mm256_shuffle_epi32(top, 0xB1)));
  }
};

void split_group(SplitGroup& group, SplitScratch& scratch) {
  SplitKernel<Avx2Lanes>::split(group, scratch);
}

}  // namespace
}  // namespace regsets

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

void regsets::split_with_avx2(SplitGroup& group, SplitScratch& scratch) {
  split_group(group, scratch);
}
#endif
