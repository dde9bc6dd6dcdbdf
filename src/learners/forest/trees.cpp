#include "learners/forest/trees.h"

#include "runtime/parallel.h"

namespace regsets {
namespace {

constexpr std::size_t kAbreast = 8;
constexpr std::size_t kDescentsAtOnce = 256;

}  // namespace

// Several rows go down together, so that no step waits for another or takes a branch.
void Trees::descend(const MatrixView& x, std::vector<Descent>& descents) const {
  const Node* all = nodes.data();
  const std::size_t count = descents.size();
  if (count == 0) return;
  descents.resize((count + kAbreast - 1) / kAbreast * kAbreast, descents.back());
  for (Descent* group = descents.data(); group < descents.data() + count; group += kAbreast) {
    for (std::uint32_t moved = 1; moved != 0;) {
      moved = 0;
#pragma GCC unroll 16
      for (std::size_t i = 0; i < kAbreast; ++i) {
        const Node& node = all[group[i].node];
        const std::uint32_t child =
            node.left + (x.data[node.column * x.rows + group[i].row] > node.value);
        const std::uint32_t in_leaf = -static_cast<std::uint32_t>(node.left == 0);
        group[i].node = child ^ ((child ^ group[i].node) & in_leaf);
        moved |= node.left;
      }
    }
  }
  descents.resize(count);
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
