#include "learners/ridge.h"

#include <RcppArmadillo.h>

#include <cmath>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "runtime/parallel.h"
#include "stats/vectors.h"

namespace regsets {
namespace {

// Armadillo's own solvers call LAPACK and warn through R, and neither is safe on a worker thread.
class Cholesky {
 public:
  // Factors the inner products of the columns of `vectors`, plus `shift` everywhere and `ridge` on
  // the diagonal.
  Cholesky(const arma::mat& vectors, double shift, double ridge)
      : upper_(vectors.n_cols, vectors.n_cols, arma::fill::zeros) {
    for (arma::uword col = 0; col < vectors.n_cols; ++col) {
      stop_if_cancelled();
      double* column = upper_.colptr(col);
      for (arma::uword row = 0; row <= col; ++row) {
        column[row] = dot(vectors.colptr(row), vectors.colptr(col), vectors.n_rows) + shift;
      }
      const double pivot = column[col] + ridge - solve_lower(column, col);
      if (!(pivot > 0)) throw std::runtime_error("the values are too large for this ridge penalty");
      column[col] = std::sqrt(pivot);
    }
  }

  void solve(double* values) const {
    solve_lower(values, upper_.n_cols);
    for (arma::uword i = upper_.n_cols; i-- > 0;) {
      values[i] /= upper_.at(i, i);
      add_multiple(values, -values[i], upper_.colptr(i), i);
    }
  }

  // v' A^-1 v
  double inverse_form(Values v) const { return solve_lower(v.data(), upper_.n_cols); }

 private:
  // Gives the squared length of the solution.
  double solve_lower(double* values, arma::uword size) const {
    for (arma::uword i = 0; i < size; ++i) {
      values[i] = (values[i] - dot(upper_.colptr(i), values, i)) / upper_.at(i, i);
    }
    return dot(values, values, size);
  }

  arma::mat upper_;
};

class RidgeModel : public Model {
 public:
  Values predict(const MatrixView& x) const override {
    Values predictions(x.rows, intercept);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      add_multiple(predictions.data(), slopes[i], x.column(columns[i]), x.rows);
    }
    return predictions;
  }

  double intercept = 0;
  Values slopes;
};

// All that ridge needs of some regulators, whatever the response. It takes the dual form when they
// outnumber the pairs.
class RidgeSystem {
 public:
  RidgeSystem(const MatrixView& x, const Columns& columns, double lambda)
      : columns_(columns),
        lambda_(lambda),
        centred_(centre(x, columns, means_)),
        is_dual_(centred_.n_cols >= centred_.n_rows),
        factor_(is_dual_ ? Cholesky(centred_.t(), dual_shift(), lambda)
                         : Cholesky(centred_, 0, lambda)) {}

  const Columns& columns() const { return columns_; }
  const Values& means() const { return means_; }

  Values slopes(Values centred_response) const {
    if (is_dual_) factor_.solve(centred_response.data());
    Values sums(centred_.n_cols);
    for (arma::uword col = 0; col < centred_.n_cols; ++col) {
      sums[col] = dot(centred_.colptr(col), centred_response.data(), centred_.n_rows);
    }
    if (!is_dual_) factor_.solve(sums.data());
    return sums;
  }

  // One minus each pair's leverage. It costs as much as the factor, so it waits to be asked for.
  const Values& unexplained() const {
    const std::lock_guard<std::mutex> lock(mutex_);
    while (unexplained_.size() < centred_.n_rows) {
      stop_if_cancelled();
      unexplained_.push_back(unexplained_at(unexplained_.size()));
    }
    return unexplained_;
  }

 private:
  static arma::mat centre(const MatrixView& x, const Columns& columns, Values& means) {
    arma::mat centred(x.rows, columns.size());
    for (std::size_t col = 0; col < columns.size(); ++col) {
      const Values values = x.copy_column(columns[col]);
      means.push_back(mean(values));
      for (std::size_t row = 0; row < x.rows; ++row)
        centred.at(row, col) = values[row] - means[col];
    }
    return centred;
  }

  // Centring leaves the constant vector with no variance. The shift gives it some, which keeps the
  // factorisation stable and changes no slope.
  double dual_shift() const {
    const auto pairs = static_cast<double>(centred_.n_rows);
    return dot(centred_.memptr(), centred_.memptr(), centred_.n_elem) / (pairs * pairs);
  }

  double unexplained_at(std::size_t row) const {
    const double share = 1 / static_cast<double>(centred_.n_rows);
    if (!is_dual_) {
      return 1 - share - factor_.inverse_form(arma::conv_to<Values>::from(centred_.row(row)));
    }
    Values centred_unit(centred_.n_rows, -share);
    centred_unit[row] += 1;
    return lambda_ * factor_.inverse_form(std::move(centred_unit));
  }

  Columns columns_;
  double lambda_;
  Values means_;
  arma::mat centred_;
  bool is_dual_;
  Cholesky factor_;
  mutable std::mutex mutex_;
  mutable Values unexplained_;
};

class RidgeLearner : public Learner {
 public:
  RidgeLearner(const MatrixView& x, double lambda) : x_(x), lambda_(lambda) {}

  std::unique_ptr<Trainer> trainer(const Values& response, std::uint64_t /*key*/) const override;

  const MatrixView& x() const { return x_; }

  // Most targets start from the same candidates, so the widest system so far is kept.
  std::shared_ptr<const RidgeSystem> system_for(const Columns& columns) const {
    std::unique_lock<std::mutex> lock(mutex_);
    if (widest_ && widest_->columns() == columns) return widest_;
    lock.unlock();
    auto system = std::make_shared<const RidgeSystem>(x_, columns, lambda_);
    lock.lock();
    if (!widest_ || columns.size() > widest_->columns().size()) widest_ = system;
    return system;
  }

 private:
  MatrixView x_;
  double lambda_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const RidgeSystem> widest_;
};

class RidgeTrainer : public Trainer {
 public:
  RidgeTrainer(const RidgeLearner& learner, const Values& response)
      : learner_(learner), response_(response), mean_(mean(response)), centred_(response) {
    for (double& value : centred_) value -= mean_;
  }

  std::unique_ptr<Model> fit(const Columns& columns, Need need) override {
    stop_if_cancelled();
    const auto system = learner_.system_for(columns);
    auto model = std::make_unique<RidgeModel>();
    model->columns = columns;
    model->slopes = system->slopes(centred_);
    model->intercept = mean_ - dot(model->slopes, system->means());
    for (const double slope : model->slopes) model->importance.push_back(std::abs(slope));
    if (need == Need::kFitted || need == Need::kUnseen) {
      model->training_predictions = model->predict(learner_.x());
    }
    if (need == Need::kUnseen) {
      // Leaving a pair out divides its residual by one minus its leverage.
      const Values& unexplained = system->unexplained();
      for (std::size_t row = 0; row < unexplained.size(); ++row) {
        double& prediction = model->training_predictions[row];
        prediction = response_[row] - (response_[row] - prediction) / unexplained[row];
      }
    }
    return model;
  }

 private:
  const RidgeLearner& learner_;
  Values response_;
  double mean_;
  Values centred_;
};

std::unique_ptr<Trainer> RidgeLearner::trainer(const Values& response,
                                               std::uint64_t /*key*/) const {
  return std::make_unique<RidgeTrainer>(*this, response);
}

}  // namespace

std::unique_ptr<Learner> make_ridge_learner(const MatrixView& x, double lambda) {
  return std::make_unique<RidgeLearner>(x, lambda);
}

}  // namespace regsets
