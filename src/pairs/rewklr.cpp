#include "pairs/rewklr.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace regsets {
namespace {

// Newton's method converges quadratically, so the error after a step this small is far smaller.
constexpr double kLinkTolerance = 1e-5;
constexpr double kSolveTolerance = 1e-6;
constexpr arma::uword kChunk = 1024;

void require_solved(bool is_solved) {
  if (!is_solved) {
    throw std::runtime_error("The kernel equations are singular. Use a larger `lambda`.");
  }
}

// With S the root of the curvature, every solve is with B = SKS + lambda I. Its eigenvalues cluster
// at lambda, which suits conjugate gradients far better than the textbook KDK + lambda K.
class ExactBasis : public KernelBasis {
 public:
  ExactBasis(arma::mat kernel, const Workers& workers)
      : kernel_(std::move(kernel)), workers_(workers) {}

  arma::uword size() const override { return kernel_.n_rows; }

  double norm(const Expansion& f) const override {
    return arma::dot(f.coefficients, f.link - f.intercept);
  }

  void set_curvature(const arma::vec& curvature, double lambda) override {
    root_ = arma::sqrt(arma::clamp(curvature, 1e-30, arma::datum::inf));
    lambda_ = lambda;
    solved_root_ = solve(root_);
  }

  Expansion step(const arma::vec& residual, const arma::vec& coefficients) const override {
    const arma::vec solved = solve((residual - lambda_ * coefficients) / root_);
    Expansion change;
    change.intercept =
        (arma::dot(root_, solved) + arma::accu(coefficients)) / arma::dot(root_, solved_root_);
    change.coefficients = root_ % (solved - change.intercept * solved_root_);
    change.link = kernel_ * change.coefficients + change.intercept;
    return change;
  }

  arma::vec leverage() const override {
    arma::mat factor = kernel_;
    for (arma::uword i = 0; i < size(); ++i) factor.col(i) %= root_[i] * root_;
    factor.diag() += lambda_;
    require_solved(arma::chol(factor, factor, "lower"));
    workers_.allow_stop();
    require_solved(arma::inv(factor, arma::trimatl(factor)));
    arma::vec inverse_diagonal(size());
    for (arma::uword i = 0; i < size(); ++i) {
      inverse_diagonal[i] = arma::dot(factor.col(i), factor.col(i));
    }
    const arma::vec of_intercept = arma::square(solved_root_) / arma::dot(root_, solved_root_);
    return 1 - lambda_ * (inverse_diagonal - of_intercept);
  }

  arma::vec alpha(const Expansion& f) const override { return f.coefficients; }

 private:
  arma::vec solve(arma::vec residual) const {
    arma::vec solution(size(), arma::fill::zeros);
    arma::vec direction = residual;
    double squares = arma::dot(residual, residual);
    const double goal = squares * kSolveTolerance * kSolveTolerance;
    for (arma::uword steps = 0; squares > goal; ++steps) {
      require_solved(steps < 20 * size() + 1000);
      workers_.allow_stop();
      const arma::vec image = root_ % (kernel_ * (root_ % direction)) + lambda_ * direction;
      const double length = squares / arma::dot(direction, image);
      solution += length * direction;
      residual -= length * image;
      const double previous = std::exchange(squares, arma::dot(residual, residual));
      direction = residual + (squares / previous) * direction;
    }
    require_solved(solution.is_finite());
    return solution;
  }

  arma::mat kernel_;
  const Workers& workers_;
  arma::vec root_;
  arma::vec solved_root_;
  double lambda_ = 0;
};

// The landmarks' kernels are made orthonormal, which leaves a ridge-penalised linear model. It has
// so few coefficients that factoring its Hessian is quicker than iterating over all the rows.
class NystromBasis : public KernelBasis {
 public:
  NystromBasis(const arma::mat& kernel, const arma::uvec& landmarks, const Workers& workers)
      : workers_(workers) {
    arma::vec values;
    arma::mat vectors;
    require_solved(arma::eig_sym(values, vectors, arma::symmatu(kernel.cols(landmarks))));
    const arma::uvec kept = arma::find(values > 1e-12 * values.max());
    whitening_ = vectors.cols(kept);
    whitening_.each_row() /= arma::sqrt(values(kept)).t();
    // The first feature is the intercept's.
    features_ = arma::join_rows(arma::zeros(landmarks.n_elem), whitening_).t() * kernel;
    features_.row(0).ones();
  }

  arma::uword size() const override { return whitening_.n_cols; }

  double norm(const Expansion& f) const override {
    return arma::dot(f.coefficients, f.coefficients);
  }

  void set_curvature(const arma::vec& curvature, double lambda) override {
    curvature_ = curvature;
    lambda_ = lambda;
    arma::mat hessian(size() + 1, size() + 1, arma::fill::zeros);
    hessian.diag().fill(lambda);
    hessian(0, 0) = 0;
    for_weighted_chunks(
        [&](const arma::uvec& /*rows*/, const arma::mat& chunk) { hessian += chunk * chunk.t(); });
    require_solved(arma::chol(factor_, hessian, "lower"));
    require_solved(arma::inv(factor_, arma::trimatl(factor_)));
  }

  Expansion step(const arma::vec& residual, const arma::vec& coefficients) const override {
    arma::vec gradient = features_ * residual;
    gradient.tail(size()) -= lambda_ * coefficients;
    const arma::vec half_solved = factor_ * gradient;
    const arma::vec change = factor_.t() * half_solved;
    return {change[0], change.tail(size()), features_.t() * change};
  }

  arma::vec leverage() const override {
    arma::vec result(features_.n_cols, arma::fill::zeros);
    for_weighted_chunks([&](const arma::uvec& rows, const arma::mat& chunk) {
      result(rows) = arma::sum(arma::square(factor_ * chunk)).t();
    });
    return result;
  }

  arma::vec alpha(const Expansion& f) const override { return whitening_ * f.coefficients; }

 private:
  template <typename Visit>
  void for_weighted_chunks(const Visit& visit) const {
    const arma::uvec used = arma::find(curvature_ > 0);
    arma::mat chunk;
    for (arma::uword first = 0; first < used.n_elem; first += kChunk) {
      workers_.allow_stop();
      const arma::uvec rows = used.subvec(first, std::min(first + kChunk, used.n_elem) - 1);
      chunk.set_size(features_.n_rows, rows.n_elem);
      for (arma::uword i = 0; i < rows.n_elem; ++i) {
        chunk.col(i) = std::sqrt(curvature_[rows[i]]) * features_.col(rows[i]);
      }
      visit(rows, chunk);
    }
  }

  const Workers& workers_;
  arma::mat whitening_;
  arma::mat features_;
  // The inverse of the Hessian's Cholesky factor.
  arma::mat factor_;
  arma::vec curvature_;
  double lambda_ = 0;
};

Expansion moved(const Expansion& from, const Expansion& change, double length) {
  return {from.intercept + length * change.intercept,
          from.coefficients + length * change.coefficients, from.link + length * change.link};
}

arma::vec logistic(const arma::vec& link) { return 1 / (1 + arma::exp(-link)); }

// A penalised likelihood. A row's `events` are part of its `weights`.
struct Problem {
  arma::vec weights;
  arma::vec events;
  double lambda;

  double objective(const KernelBasis& basis, const Expansion& f) const {
    double sum = 0;
    for (arma::uword i = 0; i < weights.n_elem; ++i) {
      const double link = f.link[i];
      sum += (link > 0 ? events[i] - weights[i] : events[i]) * link -
             weights[i] * std::log1p(std::exp(-std::abs(link)));
    }
    return sum - lambda / 2 * basis.norm(f);
  }

  // The objective is negative, and a loss this small is rounding.
  bool is_worse(const KernelBasis& basis, const Expansion& f, const Expansion& than) const {
    return objective(basis, f) < objective(basis, than) * (1 + 1e-10);
  }
};

// Newton's method with step halving, from `fit.model`.
void maximize(const Problem& problem, KernelBasis& basis, int max_iterations, RewklrFit& fit,
              const Workers& workers) {
  Expansion& model = fit.model;
  fit.converged = false;
  for (int steps = 0; !fit.converged && steps < max_iterations; ++steps) {
    workers.allow_stop();
    ++fit.iterations;
    const arma::vec p = logistic(model.link);
    // The floor changes only the path to the optimum.
    basis.set_curvature(problem.weights % arma::clamp(p % (1 - p), 1e-12, 1), problem.lambda);
    const Expansion change = basis.step(problem.events - problem.weights % p, model.coefficients);
    fit.converged = arma::abs(change.link).max() < kLinkTolerance;
    double length = 1;
    while (length > 1e-9 && problem.is_worse(basis, moved(model, change, length), model)) {
      length /= 2;
    }
    model = moved(model, change, length);
  }
}

}  // namespace

arma::mat squared_distances(const arma::mat& x, const arma::mat& landmarks) {
  // Far from the origin, the expanded square would lose its digits.
  const arma::rowvec centre = arma::median(landmarks);
  const arma::mat points = x.each_row() - centre;
  const arma::mat anchors = landmarks.each_row() - centre;
  arma::mat distances = -2 * anchors * points.t();
  distances.each_col() += arma::sum(arma::square(anchors), 1);
  distances.each_row() += arma::sum(arma::square(points), 1).t();
  return distances;
}

std::unique_ptr<KernelBasis> make_basis(arma::mat distances, const arma::uvec& landmarks,
                                        double sigma, const Workers& workers) {
  arma::mat& kernel = distances;
  const double rate = -0.5 / (sigma * sigma);
  workers.run(kernel.n_cols, kernel.n_elem, [&](std::size_t column, std::size_t /*worker*/) {
    double* values = kernel.colptr(column);
    for (arma::uword i = 0; i < kernel.n_rows; ++i) {
      // Products of tinier values would be subnormal, which processors handle very slowly.
      const double exponent = rate * std::max(values[i], 0.0);
      values[i] = exponent < -100 ? 0 : std::exp(exponent);
    }
  });
  for (arma::uword i = 0; i < landmarks.n_elem; ++i) kernel(i, landmarks[i]) = 1;
  if (kernel.is_square()) return std::make_unique<ExactBasis>(std::move(kernel), workers);
  return std::make_unique<NystromBasis>(kernel, landmarks, workers);
}

RewklrFit fit_rewklr(KernelBasis& basis, const arma::vec& y, const arma::vec& counts,
                     const RewklrOptions& options, const Workers& workers) {
  const double sample_share = arma::dot(counts, y) / arma::accu(counts);
  const double event_weight = options.tau / sample_share;
  const double other_weight = (1 - options.tau) / (1 - sample_share);
  const arma::vec weights = counts % (event_weight * y + other_weight * (1 - y));
  const Problem problem{weights, weights % y, options.lambda};

  RewklrFit fit;
  Expansion& model = fit.model;
  model.intercept = std::log(options.tau / (1 - options.tau));
  model.coefficients.zeros(basis.size());
  model.link = model.intercept * arma::ones(y.n_elem);
  maximize(problem, basis, options.max_iterations, fit, workers);

  if (options.bias_correction && fit.converged) {
    // King and Zeng's correction is one step towards the fit in which each row gains, as in Firth's
    // method, a part of an event and of a non-event. When the classes are nearly separable, that
    // step overshoots so far that it turns predictions round, and then the fit itself is taken.
    const arma::vec others = arma::clamp(basis.leverage(), 0, 1) % arma::sign(counts) / 2;
    const arma::vec events = event_weight * others;
    const Problem adjusted{weights + events + others, problem.events + events, options.lambda};
    const arma::vec residual = events - (events + others) % logistic(model.link);
    Expansion corrected = moved(model, basis.step(residual, arma::zeros(basis.size())), 1);
    if (adjusted.is_worse(basis, corrected, model)) {
      maximize(adjusted, basis, options.max_iterations, fit, workers);
    } else {
      model = std::move(corrected);
    }
  }
  require_solved(model.link.is_finite());
  return fit;
}

}  // namespace regsets
