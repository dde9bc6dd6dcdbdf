#include "search/search.h"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <tuple>

namespace regsets {

void find_disjoint_sets(SetFinder& finder, Columns pool,
                        const std::function<void(RegulatorSet)>& receive) {
  while (!pool.empty()) {
    RegulatorSet set = finder.next_set(pool);
    if (!set.model) break;
    const Columns& taken = set.model->columns;
    Columns rest;
    std::set_difference(pool.begin(), pool.end(), taken.begin(), taken.end(),
                        std::back_inserter(rest));
    pool = std::move(rest);
    receive(std::move(set));
  }
}

Columns most_important(const Model& model, std::size_t count, const Columns& kept) {
  std::vector<std::tuple<bool, double, int>> order;
  order.reserve(model.columns.size());
  for (std::size_t i = 0; i < model.columns.size(); ++i) {
    const int column = model.columns[i];
    const bool may_go = !std::binary_search(kept.begin(), kept.end(), column);
    order.emplace_back(may_go, -model.importance[i], column);
  }
  const auto end = order.begin() + static_cast<std::ptrdiff_t>(std::max(count, kept.size()));
  std::nth_element(order.begin(), end, order.end());
  Columns columns;
  std::transform(order.begin(), end, std::back_inserter(columns),
                 [](const auto& entry) { return std::get<int>(entry); });
  std::sort(columns.begin(), columns.end());
  return columns;
}

}  // namespace regsets
