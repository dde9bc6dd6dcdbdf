#include "learners/forest/ranks.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace regsets {
namespace {

constexpr std::size_t kTile = 8;
using TileRow = Rank __attribute__((vector_size(kTile * sizeof(Rank))));

std::size_t whole_tiles(std::size_t count) { return (count + kTile - 1) / kTile * kTile; }

void interleave(TileRow first, TileRow second, TileRow& low, TileRow& high) {
#ifdef __clang__
  low = __builtin_shufflevector(first, second, 0, 8, 1, 9, 2, 10, 3, 11);
  high = __builtin_shufflevector(first, second, 4, 12, 5, 13, 6, 14, 7, 15);
#else
  low = __builtin_shuffle(first, second, TileRow{0, 8, 1, 9, 2, 10, 3, 11});
  high = __builtin_shuffle(first, second, TileRow{4, 12, 5, 13, 6, 14, 7, 15});
#endif
}

inline void riffle(const TileRow* from, TileRow* to) {
#pragma GCC unroll 4
  for (std::size_t i = 0; i < kTile / 2; ++i) {
    interleave(from[i], from[i + kTile / 2], to[2 * i], to[2 * i + 1]);
  }
}

// Three riffles transpose an 8 x 8 tile.
inline void transpose_tile(const Rank* const* columns, std::size_t row, Rank* to,
                           std::size_t stride) {
  TileRow tile[kTile];
  TileRow spare[kTile];
#pragma GCC unroll 8
  for (std::size_t i = 0; i < kTile; ++i) std::memcpy(&tile[i], columns[i] + row, sizeof(TileRow));
  riffle(tile, spare);
  riffle(spare, tile);
  riffle(tile, spare);
#pragma GCC unroll 8
  for (std::size_t i = 0; i < kTile; ++i) std::memcpy(to + i * stride, &spare[i], sizeof(TileRow));
}

}  // namespace

RankTable::RankTable(const MatrixView& x, const Runner& run)
    : x_(x),
      padded_rows_(whole_tiles(x.rows)),
      shift_(has_short_ranks() ? 16 - kShortRankBits : 0) {
  if (x.rows > kMaxPairs || padded_rows_ * x.cols > kMaxCells) {
    throw std::length_error("too many training pairs or regulators for a forest");
  }
  ranks_.resize(padded_rows_ * x.cols);
  distinct_.resize(x.rows * x.cols);
  run(x.cols, [this](std::size_t col, std::size_t /*worker*/) { rank_column(col); });
}

void RankTable::rank_column(std::size_t col) {
  std::vector<std::pair<double, std::size_t>> sorted(x_.rows);
  for (std::size_t row = 0; row < x_.rows; ++row) sorted[row] = {x_.column(col)[row], row};
  std::sort(sorted.begin(), sorted.end(),
            [](const auto& a, const auto& b) { return a.first < b.first; });
  int rank = 0;
  for (std::size_t i = 0; i < x_.rows; ++i) {
    if (i > 0 && sorted[i].first != sorted[i - 1].first) ++rank;
    distinct_[col * x_.rows + rank] = sorted[i].first;
    ranks_[col * padded_rows_ + sorted[i].second] = static_cast<Rank>((rank << shift_) + INT16_MIN);
  }
}

void ShuffledRanks::reset(const Columns& columns, std::size_t window) {
  columns_ = &columns;
  stride_ = whole_tiles(columns.size() + whole_tiles(window) - 1);
  // Rows a power of two apart would all compete for the same few cache sets.
  if (stride_ % 128 == 0) stride_ += kTile;
  order_.resize(columns.size());
  std::iota(order_.begin(), order_.end(), 0);
  members_.resize(stride_);
  ranks_.resize(std::max(ranks_.size(), stride_ * table_.padded_rows() + 1));
}

void ShuffledRanks::shuffle(Random& random) {
  random.shuffle(order_);
  for (std::size_t place = 0; place < stride_; ++place) {
    members_[place] = place < order_.size() ? order_[place] : members_[place - order_.size()];
  }
  const std::size_t stride = stride_;
  const std::size_t rows = table_.rows();
  for (std::size_t place = 0; place < stride; place += kTile) {
    const Rank* columns[kTile];
    for (std::size_t i = 0; i < kTile; ++i) {
      columns[i] = table_.column((*columns_)[members_[place + i]]);
    }
    Rank* to = &ranks_[place];
    for (std::size_t row = 0; row < rows; row += kTile) {
      transpose_tile(columns, row, to + row * stride, stride);
    }
  }
}

}  // namespace regsets
