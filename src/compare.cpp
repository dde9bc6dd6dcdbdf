#include <Rcpp.h>

#include <algorithm>

#include "job.h"
#include "runtime/random.h"
#include "stats/paired.h"

using Rcpp::Named;
using namespace regsets;

// Tests the columns' means or, given each row's share, their sums.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_paired_tests(SEXP differences, const std::vector<double>& shares,
                            const Rcpp::List& settings) {
  const MatrixView values = as_view(differences);
  const Resampling resampling{Rcpp::as<std::size_t>(settings["resamples"]),
                              Rcpp::as<double>(settings["conf_level"]),
                              static_cast<std::uint32_t>(Rcpp::as<int>(settings["seed"]))};
  const Runner run = quiet_runner(Rcpp::as<int>(settings["threads"]));
  Values p_values;
  Values lows;
  Values highs;
  for (const PairedTest& test : shares.empty() ? test_means(values, resampling, run)
                                               : test_sums(values, shares, resampling, run)) {
    p_values.push_back(test.p_value);
    lows.push_back(test.low);
    highs.push_back(test.high);
  }
  return Rcpp::List::create(Named("conf.low") = lows, Named("conf.high") = highs,
                            Named("p.value") = p_values,
                            Named("exact") = is_exact(values.rows, resampling));
}

// Draws `sizes` of each target's candidates, from a stream of the target's own.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_draw_regulators(const Rcpp::List& problem, const Rcpp::List& chunk,
                               const std::vector<int>& sizes) {
  const TargetTable targets(chunk, Rf_xlength(problem["regulators"]),
                            Rcpp::as<int>(problem["seed"]));
  std::vector<Columns> drawn;
  for (std::size_t index = 0; index < targets.size(); ++index) {
    Target target = targets.get(index);
    Columns& columns = target.candidates;
    Random(stream_key(target.key, "random regulators")).shuffle(columns);
    drawn.emplace_back(columns.begin(), columns.begin() + sizes[index]);
    std::sort(drawn.back().begin(), drawn.back().end());
  }
  return wrap_column_lists(drawn);
}
