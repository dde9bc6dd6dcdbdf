#include "learners/ridge.h"

#include <RcppArmadillo.h>

#include <cmath>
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

class RidgeTrainer : public Trainer {
 public:
  RidgeTrainer(const MatrixView& x, double lambda, const Values& response)
      : x_(x), lambda_(lambda), response_(response), mean_(mean(response)), centred_(response) {
    for (double& value : centred_) value -= mean_;
  }

  std::unique_ptr<Model> fit(const Columns& columns, Need need) override {
    arma::mat x(x_.rows, columns.size());
    Values means(columns.size());
    for (std::size_t col = 0; col < columns.size(); ++col) {
      const Values values = x_.copy_column(columns[col]);
      means[col] = mean(values);
      for (std::size_t row = 0; row < x_.rows; ++row) x.at(row, col) = values[row] - means[col];
    }
    Values unexplained(need == Need::kUnseen ? x_.rows : 0);
    auto model = std::make_unique<RidgeModel>();
    model->columns = columns;
    model->slopes = x.n_cols < x.n_rows ? solve_primal(x, unexplained) : solve_dual(x, unexplained);
    model->intercept = mean_ - dot(model->slopes, means);
    for (const double slope : model->slopes) model->importance.push_back(std::abs(slope));
    if (need == Need::kFitted || need == Need::kUnseen) {
      model->training_predictions = model->predict(x_);
    }
    // Leaving a pair out divides its residual by one minus its leverage.
    for (std::size_t row = 0; row < unexplained.size(); ++row) {
      double& prediction = model->training_predictions[row];
      prediction = response_[row] - (response_[row] - prediction) / unexplained[row];
    }
    return model;
  }

 private:
  static Values products(const arma::mat& x, const Values& weights) {
    Values sums(x.n_cols);
    for (arma::uword col = 0; col < x.n_cols; ++col) {
      sums[col] = dot(x.colptr(col), weights.data(), x.n_rows);
    }
    return sums;
  }

  // Both forms give the slopes, and fill `unexplained` with one minus each pair's leverage.
  Values solve_primal(const arma::mat& x, Values& unexplained) const {
    const Cholesky gram(x, 0, lambda_);
    Values slopes = products(x, centred_);
    gram.solve(slopes.data());
    for (std::size_t row = 0; row < unexplained.size(); ++row) {
      stop_if_cancelled();
      const auto pair = arma::conv_to<Values>::from(x.row(row));
      unexplained[row] = 1 - 1 / static_cast<double>(x.n_rows) - gram.inverse_form(pair);
    }
    return slopes;
  }

  // Centring leaves the constant vector with no variance. The shift gives it some, which keeps the
  // factorisation stable and changes no slope.
  Values solve_dual(const arma::mat& x, Values& unexplained) const {
    const auto pairs = static_cast<double>(x.n_rows);
    const double shift = dot(x.memptr(), x.memptr(), x.n_elem) / (pairs * pairs);
    const Cholesky kernel(x.t(), shift, lambda_);
    Values weights = centred_;
    kernel.solve(weights.data());
    for (std::size_t row = 0; row < unexplained.size(); ++row) {
      stop_if_cancelled();
      Values centred_unit(x.n_rows, -1 / pairs);
      centred_unit[row] += 1;
      unexplained[row] = lambda_ * kernel.inverse_form(std::move(centred_unit));
    }
    return products(x, weights);
  }

  MatrixView x_;
  double lambda_;
  Values response_;
  double mean_;
  Values centred_;
};

class RidgeLearner : public Learner {
 public:
  RidgeLearner(const MatrixView& x, double lambda) : x_(x), lambda_(lambda) {}

  std::unique_ptr<Trainer> trainer(const Values& response, std::uint64_t /*key*/) const override {
    return std::make_unique<RidgeTrainer>(x_, lambda_, response);
  }

 private:
  MatrixView x_;
  double lambda_;
};

}  // namespace

std::unique_ptr<Learner> make_ridge_learner(const MatrixView& x, double lambda) {
  return std::make_unique<RidgeLearner>(x, lambda);
}

}  // namespace regsets
