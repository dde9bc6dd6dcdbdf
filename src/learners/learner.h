// What the search needs from any model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace regsets {

using Values = std::vector<double>;

// Regulators, as ascending column numbers of the predictor matrix.
using Columns = std::vector<int>;

// A column-major matrix that somebody else owns.
struct MatrixView {
  const double* data = nullptr;
  std::size_t rows = 0;
  std::size_t cols = 0;

  const double* column(std::size_t index) const { return data + index * rows; }
  Values copy_column(std::size_t index) const { return {column(index), column(index) + rows}; }
};

// What a fit must deliver beside importances. Asking for less is faster.
enum class Need {
  kImportance,   // nothing more, not even predict()
  kPredictions,  // predict()
  kFitted,       // predict(), and predictions of the training pairs
  kUnseen,       // predict(), and predictions of each training pair made without it
};

class Model {
 public:
  virtual ~Model() = default;

  // `x` has the columns of the training matrix.
  virtual Values predict(const MatrixView& x) const = 0;

  Columns columns;
  Values importance;  // one for each of `columns`
  Values training_predictions;
};

// Fits one response on any choice of regulators. The same choice always gives the same model.
class Trainer {
 public:
  virtual ~Trainer() = default;
  virtual std::unique_ptr<Model> fit(const Columns& columns, Need need) = 0;
};

// Holds what all targets share, and is safe to use from several threads.
class Learner {
 public:
  virtual ~Learner() = default;
  virtual std::unique_ptr<Trainer> trainer(const Values& response, std::uint64_t key) const = 0;
};

}  // namespace regsets
