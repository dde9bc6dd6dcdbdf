#include "pairs/moments.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace regsets {
namespace {

// Large enough for BLAS to reach its peak, and small enough to answer an interrupt soon.
constexpr arma::uword kTileGenes = 256;
// A list with less than this share of its grid is quicker one regulator at a time.
constexpr double kDenseShare = 0.15;

// Numbers genes in the order in which they are first met.
class GeneSlots {
 public:
  explicit GeneSlots(std::size_t all_genes) : slot_after_(all_genes) {}

  arma::uword add(arma::uword gene) {
    if (slot_after_[gene] == 0) {
      genes_.push_back(gene);
      slot_after_[gene] = genes_.size();
    }
    return slot_after_[gene] - 1;
  }

  void clear() {
    for (const arma::uword gene : genes_) slot_after_[gene] = 0;
    genes_.clear();
  }

  const std::vector<arma::uword>& genes() const { return genes_; }

 private:
  std::vector<arma::uword> slot_after_;
  std::vector<arma::uword> genes_;
};

// A listed pair: its row in the list, and its genes' places in a tile.
struct Cell {
  arma::uword row;
  arma::uword regulator;
  arma::uword target;
};

struct Tile {
  arma::uword regulators = 0;
  arma::uword targets = 0;
  // A block of regulators by targets for each pair of powers.
  arma::mat moments;
  std::vector<Cell> cells;
};

// Fills `powers` with the first power of each gene in a run of `genes`, then the second, and so on.
arma::uword fill_powers(MatrixView values, const std::vector<arma::uword>& genes, arma::uword first,
                        arma::uword most, arma::uword order, arma::mat& powers,
                        const Workers& workers) {
  const arma::uword count = std::min<arma::uword>(most, genes.size() - first);
  powers.set_size(values.rows, static_cast<std::size_t>(count) * order);
  workers.run(count, powers.n_elem, [&](std::size_t slot, std::size_t /*worker*/) {
    const double* gene = values.values + genes[first + slot] * values.rows;
    std::copy_n(gene, values.rows, powers.colptr(slot));
    for (std::size_t column = slot + count; column < powers.n_cols; column += count) {
      powers.col(column) = powers.col(column - count) % powers.col(slot);
    }
  });
  return count;
}

// Three times as quick as std::asinh, which also keeps the relative precision of tiny values.
void compress(arma::mat& moments, const Workers& workers) {
  workers.run(moments.n_cols, moments.n_elem, [&](std::size_t column, std::size_t /*worker*/) {
    double* values = moments.colptr(column);
    for (arma::uword i = 0; i < moments.n_rows; ++i) {
      const double x = values[i];
      values[i] = std::copysign(std::log(std::abs(x) + std::sqrt(x * x + 1)), x);
    }
  });
}

arma::uword regulators_per_tile(const PairList& pairs, std::size_t all_genes) {
  GeneSlots regulators(all_genes);
  GeneSlots targets(all_genes);
  for (const arma::uword gene : pairs.regulators) regulators.add(gene);
  for (const arma::uword gene : pairs.targets) targets.add(gene);
  const auto grid = static_cast<double>(regulators.genes().size() * targets.genes().size());
  return pairs.regulators.n_elem >= kDenseShare * grid ? kTileGenes : 1;
}

template <typename T>
T& grown_to(std::vector<T>& items, std::size_t index) {
  if (index >= items.size()) items.resize(index + 1);
  return items[index];
}

void for_each_tile(const FeatureRecipe& recipe, const PairList& pairs, const Workers& workers,
                   const std::function<void(const Tile&)>& visit) {
  arma::uword order = 1;
  for (const Term& term : recipe.terms) {
    if (term.regulator > 0 && term.target > 0) {
      order = std::max({order, term.regulator, term.target});
    }
  }
  const arma::uword height = regulators_per_tile(pairs, recipe.values.columns);
  GeneSlots regulators(recipe.values.columns);
  std::vector<std::vector<arma::uword>> bands;
  for (arma::uword row = 0; row < pairs.regulators.n_elem; ++row) {
    grown_to(bands, regulators.add(pairs.regulators[row]) / height).push_back(row);
  }

  GeneSlots targets(recipe.values.columns);
  arma::mat regulator_powers;
  arma::mat target_powers;
  Tile tile;
  for (arma::uword band = 0; band < bands.size(); ++band) {
    targets.clear();
    std::vector<std::vector<Cell>> cells;
    for (const arma::uword row : bands[band]) {
      const arma::uword slot = targets.add(pairs.targets[row]);
      grown_to(cells, slot / kTileGenes)
          .push_back({row, regulators.add(pairs.regulators[row]) % height, slot % kTileGenes});
    }
    tile.regulators = fill_powers(recipe.values, regulators.genes(), band * height, height, order,
                                  regulator_powers, workers);
    regulator_powers /= static_cast<double>(recipe.values.rows);
    for (arma::uword part = 0; part < cells.size(); ++part) {
      workers.allow_stop();
      tile.targets = fill_powers(recipe.values, targets.genes(), part * kTileGenes, kTileGenes,
                                 order, target_powers, workers);
      tile.moments = regulator_powers.t() * target_powers;
      if (recipe.compress) compress(tile.moments, workers);
      tile.cells = std::move(cells[part]);
      visit(tile);
    }
  }
}

// Calls `put(cell's number, value)` for one feature of each of the tile's pairs.
template <typename Put>
void read_feature(const FeatureRecipe& recipe, const PairList& pairs, const Tile& tile,
                  std::size_t feature, bool reversed, const Put& put) {
  const auto put_each = [&](const auto& value_of) {
    for (std::size_t i = 0; i < tile.cells.size(); ++i) put(i, value_of(tile.cells[i]));
  };
  if (feature >= recipe.terms.size()) {
    const arma::uword skipped = reversed ? pairs.regulators.n_elem : 0;
    const std::size_t column = feature - recipe.terms.size();
    return put_each([&](const Cell& cell) { return pairs.extra.at(skipped + cell.row, column); });
  }
  Term term = recipe.terms[feature];
  if (reversed) std::swap(term.regulator, term.target);
  if (term.regulator > 0 && term.target > 0) {
    const arma::uword top = (term.regulator - 1) * tile.regulators;
    const arma::uword left = (term.target - 1) * tile.targets;
    put_each([&](const Cell& c) { return tile.moments.at(top + c.regulator, left + c.target); });
  } else if (term.regulator > 0 || term.target > 0) {
    const arma::uvec& genes = term.regulator > 0 ? pairs.regulators : pairs.targets;
    const arma::uword column = term.regulator + term.target - 1;
    put_each([&](const Cell& cell) { return recipe.own.at(genes[cell.row], column); });
  } else {
    put_each([](const Cell& /*cell*/) { return 1.0; });
  }
}

// Calls `visit(tile, reversed, the first row of that direction's results)`.
template <typename Visit>
void for_each_direction(const FeatureRecipe& recipe, const PairList& pairs, const Workers& workers,
                        const Visit& visit) {
  for_each_tile(recipe, pairs, workers, [&](const Tile& tile) {
    visit(tile, false, 0);
    if (pairs.both_ways) visit(tile, true, pairs.regulators.n_elem);
  });
}

}  // namespace

void write_features(const FeatureRecipe& recipe, const PairList& pairs, arma::mat& features,
                    const Workers& workers) {
  for_each_direction(recipe, pairs, workers, [&](const Tile& tile, bool reversed, arma::uword top) {
    const std::size_t steps = tile.cells.size() * features.n_cols;
    workers.run(features.n_cols, steps, [&](std::size_t feature, std::size_t /*worker*/) {
      double* column = features.colptr(feature) + top;
      read_feature(recipe, pairs, tile, feature, reversed,
                   [&](std::size_t i, double value) { column[tile.cells[i].row] = value; });
    });
  });
}

void score_pairs(const FeatureRecipe& recipe, const PairList& pairs, const arma::mat& projection,
                 const KernelSum& model, double* scores, const Workers& workers) {
  arma::mat features;
  arma::mat points;
  arma::vec sums;
  for_each_direction(recipe, pairs, workers, [&](const Tile& tile, bool reversed, arma::uword top) {
    features.set_size(tile.cells.size(), projection.n_rows);
    workers.run(features.n_cols, features.n_elem, [&](std::size_t feature, std::size_t /*worker*/) {
      double* column = features.colptr(feature);
      read_feature(recipe, pairs, tile, feature, reversed,
                   [&](std::size_t i, double value) { column[i] = value; });
    });
    points = features * projection;
    sums.set_size(points.n_rows);
    model.evaluate({points.memptr(), points.n_rows, points.n_cols}, sums.memptr(), workers);
    for (arma::uword i = 0; i < sums.n_elem; ++i) scores[top + tile.cells[i].row] = sums[i];
  });
}

}  // namespace regsets
