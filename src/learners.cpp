#include "learners.h"

#include <string>
#include <utility>

#include "learners/forest/forest.h"
#include "learners/forest/split.h"
#include "learners/ridge.h"

namespace regsets {
namespace {

class CustomModel : public Model {
 public:
  CustomModel(const Rcpp::List& spec, const Rcpp::List& fitted, const Columns& chosen)
      : predict_(spec["predict"]), model_(fitted["model"]) {
    columns = chosen;
    importance = Rcpp::as<Values>(fitted["importance"]);
    training_predictions = Rcpp::as<Values>(fitted["training_predictions"]);
  }

  Values predict(const MatrixView& x) const override {
    const Rcpp::NumericMatrix values(static_cast<int>(x.rows), static_cast<int>(x.cols), x.data);
    return Rcpp::as<Values>(predict_(model_, values, wrap_columns(columns)));
  }

  SEXP r_model() const { return model_; }

 private:
  Rcpp::Function predict_;
  Rcpp::RObject model_;
};

class CustomTrainer : public Trainer {
 public:
  CustomTrainer(const Rcpp::List& spec, Values response, std::uint64_t key)
      : spec_(spec), response_(std::move(response)), seed_(static_cast<int>(key >> 33)) {}

  std::unique_ptr<Model> fit(const Columns& columns, Need need) override {
    const Rcpp::Function train = spec_["train"];
    const Rcpp::List fitted = train(wrap_columns(columns), response_, need == Need::kFitted,
                                    need == Need::kUnseen, seed_);
    return std::make_unique<CustomModel>(spec_, fitted, columns);
  }

 private:
  Rcpp::List spec_;
  Values response_;
  int seed_;
};

class CustomLearner : public Learner {
 public:
  explicit CustomLearner(const Rcpp::List& spec) : spec_(spec) {}

  std::unique_ptr<Trainer> trainer(const Values& response, std::uint64_t key) const override {
    return std::make_unique<CustomTrainer>(spec_, response, key);
  }

 private:
  Rcpp::List spec_;
};

Rcpp::List wrap_trees(const Trees& trees, std::uint64_t key, std::size_t rows) {
  Values value;
  std::vector<int> column;
  std::vector<int> left;
  for (const Node& node : trees.nodes) {
    value.push_back(node.value);
    column.push_back(node.column + 1);
    left.push_back(node.left == 0 ? NA_INTEGER : static_cast<int>(node.left) + 1);
  }
  std::vector<int> roots;
  std::vector<int> weights;
  std::vector<std::uint16_t> drawn(rows);
  for (const auto root : trees.roots) {
    draw_bootstrap(key, static_cast<int>(roots.size()), drawn);
    weights.insert(weights.end(), drawn.begin(), drawn.end());
    roots.push_back(static_cast<int>(root) + 1);
  }
  return Rcpp::List::create(Rcpp::Named("value") = value, Rcpp::Named("column") = column,
                            Rcpp::Named("left") = left, Rcpp::Named("roots") = roots,
                            Rcpp::Named("weights") = weights);
}

}  // namespace

Columns as_columns(SEXP numbers) {
  auto columns = Rcpp::as<Columns>(numbers);
  for (int& column : columns) --column;
  return columns;
}

Rcpp::IntegerVector wrap_columns(const Columns& columns) {
  Rcpp::IntegerVector numbers(columns.begin(), columns.end());
  for (int& number : numbers) ++number;
  return numbers;
}

std::unique_ptr<Learner> as_learner(const Rcpp::List& spec, const MatrixView& x,
                                    const Runner& run) {
  const auto type = Rcpp::as<std::string>(spec["type"]);
  if (type == "ridge") return make_ridge_learner(x, Rcpp::as<double>(spec["lambda"]));
  if (type == "custom") return std::make_unique<CustomLearner>(spec);
  ForestOptions options{Rcpp::as<int>(spec["trees"]), Rcpp::as<int>(spec["min_leaf"]),
                        Rcpp::as<std::vector<int>>(spec["mtry"]), Rcpp::as<bool>(spec["avx2"])};
  return std::make_unique<ForestLearner>(x, std::move(options), run);
}

bool is_custom(const Model& model) { return dynamic_cast<const CustomModel*>(&model) != nullptr; }

SEXP r_model(const Model& custom) { return dynamic_cast<const CustomModel&>(custom).r_model(); }

}  // namespace regsets

// [[Rcpp::export(rng = false)]]
bool cpp_has_avx2() { return regsets::cpu_has_avx2(); }

// Lays one model open, so that the tests can hold it against a reference.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_inspect_model(const Rcpp::List& spec, SEXP x, const std::vector<double>& y,
                             SEXP new_x, int seed) {
  using namespace regsets;
  const MatrixView predictors = as_view(x);
  const auto run = [](std::size_t count, const Task& task) {
    run_tasks(count, 0, task, [](std::size_t /*done*/) {});
  };
  const auto learner = as_learner(spec, predictors, run);
  const auto trainer = learner->trainer(y, seed);
  Columns columns(predictors.cols);
  std::iota(columns.begin(), columns.end(), 0);
  const auto model = trainer->fit(columns, Need::kUnseen);
  const auto* forest = dynamic_cast<const ForestModel*>(model.get());
  return Rcpp::List::create(
      Rcpp::Named("importance") = model->importance,
      Rcpp::Named("unseen") = model->training_predictions,
      Rcpp::Named("fitted") = trainer->fit(columns, Need::kFitted)->training_predictions,
      Rcpp::Named("predictions") = model->predict(as_view(new_x)),
      Rcpp::Named("trees") =
          forest == nullptr ? Rcpp::List() : wrap_trees(forest->trees, seed, predictors.rows));
}
