#include <RcppArmadillo.h>

#include "pairs/components.h"
#include "pairs/kernel_sum.h"
#include "pairs/moments.h"
#include "pairs/rewklr.h"

namespace {

// Progress is shown by the R loops around these calls, so they need only answer interrupts.
regsets::Workers workers(int threads) {
  return {static_cast<std::size_t>(threads), [](std::size_t) { Rcpp::checkUserInterrupt(); }};
}

// A view cannot convert, as it would outlive the converted copy.
regsets::MatrixView view(SEXP x) {
  if (TYPEOF(x) != REALSXP || Rf_isMatrix(x) == FALSE) Rcpp::stop("Expected a matrix of doubles.");
  return {REAL(x), static_cast<std::size_t>(Rf_nrows(x)), static_cast<std::size_t>(Rf_ncols(x))};
}

arma::uvec from_one_based(const Rcpp::IntegerVector& indices, std::size_t limit) {
  const auto count = static_cast<arma::uword>(indices.size());
  const int* values = indices.begin();
  arma::uvec result(count);
  for (arma::uword i = 0; i < count; ++i) result[i] = static_cast<arma::uword>(values[i]) - 1;
  if (count > 0 && result.max() >= limit) Rcpp::stop("An index is out of range.");
  return result;
}

regsets::FeatureRecipe as_recipe(const Rcpp::List& recipe) {
  const auto powers = Rcpp::as<arma::umat>(recipe["terms"]);
  std::vector<regsets::Term> terms(powers.n_rows);
  for (arma::uword i = 0; i < powers.n_rows; ++i) terms[i] = {powers(i, 0), powers(i, 1)};
  return {view(recipe["values"]), view(recipe["own"]), terms, Rcpp::as<bool>(recipe["compress"])};
}

regsets::PairList as_pairs(const Rcpp::List& pairs, std::size_t genes) {
  return {from_one_based(pairs["from"], genes), from_one_based(pairs["to"], genes),
          Rcpp::as<bool>(pairs["both_ways"]), view(pairs["extra"])};
}

regsets::KernelSum as_kernel_sum(const Rcpp::List& model, bool allow_avx2) {
  const Rcpp::NumericVector coefficients = model["coefficients"];
  return {view(model["landmarks"]), coefficients.begin(), Rcpp::as<double>(model["sigma"]),
          allow_avx2};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_pair_features(const Rcpp::List& recipe, const Rcpp::List& pairs,
                                      int threads) {
  const auto features = as_recipe(recipe);
  const auto listed = as_pairs(pairs, features.values.columns);
  const std::size_t columns = features.terms.size() + listed.extra.columns;
  Rcpp::NumericMatrix result =
      Rcpp::no_init(static_cast<int>(listed.results()), static_cast<int>(columns));
  arma::mat out(result.begin(), listed.results(), columns, false, true);
  regsets::write_features(features, listed, out, workers(threads));
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_score_pairs(const Rcpp::List& recipe, const Rcpp::List& pairs,
                                    const arma::mat& projection, const Rcpp::List& model,
                                    int threads) {
  const auto features = as_recipe(recipe);
  const auto listed = as_pairs(pairs, features.values.columns);
  Rcpp::NumericVector scores = Rcpp::no_init(listed.results());
  regsets::score_pairs(features, listed, projection, as_kernel_sum(model, true), scores.begin(),
                       workers(threads));
  return scores;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_kernel_sum(const Rcpp::List& model, const Rcpp::NumericMatrix& x,
                                   bool allow_avx2, int threads) {
  Rcpp::NumericVector sums = Rcpp::no_init(x.nrow());
  as_kernel_sum(model, allow_avx2).evaluate(view(x), sums.begin(), workers(threads));
  return sums;
}

// [[Rcpp::export(rng = false)]]
arma::mat cpp_principal_projection(const arma::mat& x, int components) {
  return regsets::principal_projection(x, components);
}

// [[Rcpp::export(rng = false)]]
arma::mat cpp_squared_distances(const arma::mat& x, const arma::mat& landmarks) {
  return regsets::squared_distances(x, landmarks);
}

// Gives a fit for each `lambda` with each column of `counts`, all on one basis.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_rewklr(const arma::mat& distances, const arma::vec& y, const arma::mat& counts,
                          const Rcpp::List& settings, int threads, const Rcpp::Function& progress) {
  const regsets::Workers pool = workers(threads);
  const auto basis = regsets::make_basis(distances, from_one_based(settings["rows"], y.n_elem),
                                         settings["sigma"], pool);
  Rcpp::List fits;
  for (const double lambda : Rcpp::as<arma::vec>(settings["lambda"])) {
    const regsets::RewklrOptions options{lambda, settings["tau"], settings["bias_correction"],
                                         settings["max_iterations"]};
    for (arma::uword round = 0; round < counts.n_cols; ++round) {
      const auto fit = regsets::fit_rewklr(*basis, y, counts.col(round), options, pool);
      fits.push_back(Rcpp::List::create(
          Rcpp::Named("intercept") = fit.model.intercept,
          Rcpp::Named("alpha") = basis->alpha(fit.model), Rcpp::Named("link") = fit.model.link,
          Rcpp::Named("iterations") = fit.iterations, Rcpp::Named("converged") = fit.converged));
      progress(fits.size());
    }
  }
  return fits;
}
