// Random streams that are the same on every platform and never touch R's generator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace regsets {

// SplitMix64.
class Random {
 public:
  explicit Random(std::uint64_t key) : state_(key) {}

  std::uint64_t next() {
    std::uint64_t bits = (state_ += 0x9E3779B97F4A7C15ULL);
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL;
    return bits ^ (bits >> 31);
  }

  // Uniform on 0 .. bound - 1, with a bias of at most bound / 2^32.
  std::uint32_t below(std::size_t bound) {
    return static_cast<std::uint32_t>(((next() >> 32) * bound) >> 32);
  }

  // Uniform on [0, 1).
  double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  template <typename T>
  void shuffle(std::vector<T>& values) {
    for (std::size_t left = values.size(); left > 1; --left) {
      std::swap(values[left - 1], values[below(left)]);
    }
  }

 private:
  std::uint64_t state_;
};

// The key of an independent stream, so that a result never depends on what was drawn before it.
inline std::uint64_t stream_key(std::uint64_t parent, std::uint64_t child) {
  return Random(Random(parent).next() ^ child).next();
}

inline std::uint64_t stream_key(std::uint64_t parent, std::string_view name) {
  for (const char letter : name) parent = stream_key(parent, static_cast<unsigned char>(letter));
  return parent;
}

}  // namespace regsets
