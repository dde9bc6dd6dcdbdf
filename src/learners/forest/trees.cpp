#include "learners/forest/trees.h"

#include <algorithm>
#include <array>

#include "runtime/parallel.h"

namespace regsets {
namespace {

constexpr std::size_t kDescentsAtOnce = 256;

}  // namespace

// Many rows go down one level at a time, so that no step waits for another or takes a branch.
void Trees::descend(const MatrixView& x, std::vector<Descent>& descents) const {
  const Node* all = nodes.data();
  const double* values = x.data;
  const std::size_t rows = x.rows;
  std::array<Descent*, kDescentsAtOnce> moving{};
  for (std::size_t first = 0; first < descents.size(); first += kDescentsAtOnce) {
    std::size_t count = 0;
    for (std::size_t i = first; i < std::min(first + kDescentsAtOnce, descents.size()); ++i) {
      moving[count] = &descents[i];
      count += all[descents[i].node].left != 0;
    }
    while (count > 0) {
      std::size_t kept = 0;
      for (std::size_t i = 0; i < count; ++i) {
        Descent* descent = moving[i];
        const Node& node = all[descent->node];
        const std::uint32_t child =
            node.left + (values[node.column * rows + descent->row] > node.value);
        descent->node = child;
        moving[kept] = descent;
        kept += all[child].left != 0;
      }
      count = kept;
    }
  }
}

Values Trees::predict(const MatrixView& x) const {
  Values sums(x.rows);
  std::vector<Descent> descents;
  for (std::size_t tree = 0; tree < roots.size();) {
    descents.clear();
    for (; tree < roots.size() && descents.size() < kDescentsAtOnce; ++tree) {
      for (std::uint32_t row = 0; row < x.rows; ++row) descents.push_back({roots[tree], row});
    }
    descend(x, descents);
    for (const Descent& descent : descents) sums[descent.row] += nodes[descent.node].value;
    stop_if_cancelled();
  }
  for (double& sum : sums) sum /= static_cast<double>(roots.size());
  return sums;
}

}  // namespace regsets
