#include "search/probe.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "stats/tails.h"
#include "stats/vectors.h"

namespace regsets {
namespace {

constexpr std::size_t kMostTerms = 8;
constexpr std::size_t kTermsAlwaysTried = 3;
constexpr std::size_t kLeastBackground = 20;
constexpr double kLeastDfToBend = 15;

// A term stays if it would be this significant even after Bonferroni's correction.
constexpr double kLogStay = -4.6;  // 1%

// The log of the number of terms like this one. Squares and products count eight times over, so
// that they take little of the error rate from plain terms.
double log_choices(Term term, std::size_t regulators) {
  const auto count = static_cast<double>(regulators);
  if (term.second == Term::kAlone) return std::log(count);
  return std::log(8 * count * (term.is_product() ? count / 2 : 1));
}

// How much more the background genes correlate with a residual than independent pairs would allow.
// A quantile ignores the few that really regulate it.
double chance_inflation(const TermTable& table, Values residual, double df) {
  normalize(residual);
  Values squares = table.background_correlations(residual);
  squares.erase(std::remove(squares.begin(), squares.end(), 0.0), squares.end());
  if (squares.size() < kLeastBackground) return 1;
  for (double& value : squares) value *= value;
  constexpr double kChiSquareQuartile = 1.3233;
  return std::max(1.0, df * quantile(std::move(squares), 0.75) / kChiSquareQuartile);
}

template <typename Score>
std::size_t place_of_largest(std::size_t count, Score score) {
  std::size_t best = 0;
  double top = -1;
  for (std::size_t place = 0; place < count; ++place) {
    const double value = std::abs(score(place));
    if (value > top) {
      top = value;
      best = place;
    }
  }
  return best;
}

}  // namespace

Columns Finding::members() const {
  Columns columns;
  for (const Term& term : terms) {
    columns.push_back(term.first);
    if (term.is_product()) columns.push_back(term.second);
  }
  std::sort(columns.begin(), columns.end());
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
  return columns;
}

Probe::Probe(const TermTable& table, const Values& next, const Values& level)
    : table_(table),
      next_(table.nuisance().clean(next)),
      level_(level.empty() ? Values(next.size()) : table.nuisance().clean(level)),
      start_(Values()) {
  const double length = std::sqrt(dot(next_, next_));
  normalize(next_);
  for (double& value : level_) value = length > 0 ? value / length : 0;
  start_ = Regression(next_);
  start_.add(level_);
  df_ = table.nuisance().df() - static_cast<double>(start_.basis().size());
}

Regression Probe::fit(const std::vector<Term>& terms) const {
  Regression regression = start_;
  for (const Term& term : terms) regression.add(table_.values(term));
  return regression;
}

// Pairs count for less when they are alike, or when the noise is largest where the fit is.
double Probe::effective_df(const Regression& fitted) const {
  Values explained = start_.residual();
  add_multiple(explained.data(), -1, fitted.residual().data(), explained.size());
  normalize(explained);
  double weighted = 0;
  for (std::size_t i = 0; i < explained.size(); ++i) {
    const double leverage = std::min(explained[i] * explained[i], 0.9);
    weighted += leverage * fitted.residual()[i] * fitted.residual()[i] / (1 - leverage);
  }
  const auto pairs = static_cast<double>(explained.size());
  const double unevenness = pairs * weighted / (fitted.unexplained() + 1e-12);
  // The allowance is two standard errors of the unevenness under even noise.
  return df_ / std::max(1.0, unevenness - 4 / std::sqrt(pairs)) /
         chance_inflation(table_, fitted.residual(), df_);
}

double Probe::log_p_of_step(const Regression& before, const Regression& after) const {
  if (before.unexplained() < 1e-10) return 0;
  const auto spent = static_cast<double>(before.basis().size() - start_.basis().size());
  return log_p_of_share(1 - after.unexplained() / before.unexplained(), 1,
                        effective_df(after) - spent);
}

// Trying all pairs would cost too much. But where y = ab, the size of y follows the size of a.
Term Probe::best_product(const Regression& current, const Columns& pool, Columns anchors) const {
  Values sizes = current.residual();
  for (double& value : sizes) value = std::abs(value);
  const Values follows = table_.squares().products(pool, sizes);
  const std::size_t count = std::min(pool.size(), std::max<std::size_t>(6, 6000 / pool.size()));
  std::vector<std::size_t> order(pool.size());
  std::iota(order.begin(), order.end(), 0);
  std::partial_sort(
      order.begin(), order.begin() + static_cast<std::ptrdiff_t>(count), order.end(),
      [&](auto a, auto b) { return std::pair(-follows[a], a) < std::pair(-follows[b], b); });
  for (std::size_t i = 0; i < count; ++i) anchors.push_back(pool[order[i]]);

  std::vector<Term> products;
  for (const int anchor : anchors) {
    Values weighted = table_.centred().get(anchor);
    for (std::size_t i = 0; i < weighted.size(); ++i) weighted[i] *= current.residual()[i];
    const Values overlaps = table_.centred().products(pool, weighted);
    const auto overlap = [&](std::size_t i) { return pool[i] == anchor ? 0 : overlaps[i]; };
    products.push_back({anchor, pool[place_of_largest(pool.size(), overlap)]});
  }
  const auto effect = [&](std::size_t i) {
    return Regression(current).add(table_.values(products[i]));
  };
  return products[place_of_largest(products.size(), effect)];
}

Finding Probe::find(const Columns& pool) const {
  Finding best;
  if (pool.empty() || start_.unexplained() < 1e-10) return best;
  Regression current = start_;
  ColumnEffects linear(table_.linear(), pool, current);
  ColumnEffects squares(table_.squares(), pool, current);
  Finding path;
  // Halving the error rate for each further term makes the rates of all sizes sum to about one.
  double log_cost = 0;
  const bool may_bend = df_ >= kLeastDfToBend;
  bool may_multiply = may_bend && pool.size() > 1;
  double lowest = INFINITY;
  while (path.terms.size() < kMostTerms && static_cast<double>(path.terms.size() + 2) < df_) {
    Term term{};
    Regression extended = current;
    double log_step = INFINITY;
    const auto consider = [&](Term rival) {
      Regression trial = current;
      if (trial.add(table_.values(rival)) == 0) return;
      const double log_p = log_p_of_step(current, trial) + log_choices(rival, pool.size());
      if (log_p >= log_step) return;
      log_step = log_p;
      term = rival;
      extended = std::move(trial);
    };
    const int alone = pool[place_of_largest(pool.size(), [&](auto i) { return linear.effect(i); })];
    const int bent = pool[place_of_largest(pool.size(), [&](auto i) { return squares.effect(i); })];
    consider({alone});
    if (may_bend) consider({bent, bent});
    if (log_step > kLogStay && may_multiply) {
      Columns anchors = path.members();
      anchors.push_back(alone);
      consider(best_product(current, pool, anchors));
      may_multiply = log_step <= kLogStay;
    }
    if (log_step == INFINITY || (log_step > kLogStay && path.terms.size() >= kTermsAlwaysTried)) {
      break;
    }

    const Values& direction = extended.basis().back();
    const double effect = dot(current.residual(), direction);
    linear.update(direction, effect);
    squares.update(direction, effect);
    current = std::move(extended);
    path.terms.push_back(term);
    const auto size = static_cast<double>(path.terms.size());
    log_cost += log_choices(term, pool.size()) + std::log(2 / size);
    const double share = 1 - current.unexplained() / start_.unexplained();
    const double log_p =
        log_p_of_share(share, size, effective_df(current)) + std::max(log_cost, 0.0);
    if (log_p < lowest || log_step <= kLogStay) best.terms = path.terms;
    lowest = std::min(lowest, log_p);
  }
  best.log_p = std::min(lowest, 0.0);
  prune(best.terms, pool.size());
  double count = 0;
  for (const Term& term : best.terms) {
    best.log_choices += log_choices(term, pool.size()) - std::log(++count);
  }
  return best;
}

// Drops the weakest term until each one is significant given the others.
void Probe::prune(std::vector<Term>& terms, std::size_t choices) const {
  while (terms.size() > 1) {
    const Regression full = fit(terms);
    std::vector<Term> best_rest;
    double weakest = kLogStay;
    for (std::size_t i = 0; i < terms.size(); ++i) {
      std::vector<Term> rest = terms;
      rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(i));
      const double log_p = log_p_of_step(fit(rest), full) + log_choices(terms[i], choices);
      if (log_p > weakest) {
        weakest = log_p;
        best_rest = std::move(rest);
      }
    }
    if (best_rest.empty()) return;
    terms = std::move(best_rest);
  }
}

double Probe::log_p_after(const std::function<void(Values&)>& change, double df,
                          const std::vector<Term>& terms) const {
  const auto changed = [&change](Values values) {
    change(values);
    return values;
  };
  Regression regression(changed(next_));
  regression.add(changed(level_));
  const double before = regression.unexplained();
  if (before < 1e-10) return 0;
  df -= static_cast<double>(regression.basis().size());
  for (const Term& term : terms) regression.add(changed(table_.values(term)));
  return log_p_of_share(1 - regression.unexplained() / before, static_cast<double>(terms.size()),
                        df);
}

double Probe::log_p_beyond(const std::vector<Term>& terms, const Nuisance& stricter) const {
  return log_p_after([&](Values& values) { stricter.remove(values); }, stricter.df(), terms);
}

double Probe::log_p_against_background(const std::vector<Term>& terms) const {
  const double df = df_ / chance_inflation(table_, start_.residual(), df_);
  return log_p_of_share(share(terms), static_cast<double>(terms.size()), df);
}

double Probe::log_p_evenly(const std::vector<Term>& terms) const {
  const Values variances = table_.nuisance().local_variance(next_);
  Values sorted = variances;
  sorted.erase(std::remove(sorted.begin(), sorted.end(), 0.0), sorted.end());
  const double floor = quantile(std::move(sorted), 0.25);
  const auto weigh = [&](Values& values) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] /= std::sqrt(variances[i] + floor);
  };
  return log_p_after(weigh, table_.nuisance().df(), terms);
}

double Probe::share(const std::vector<Term>& terms) const {
  return start_.unexplained() > 0 ? 1 - fit(terms).unexplained() / start_.unexplained() : 0;
}

double Probe::log_p(const std::vector<Term>& terms) const {
  return log_p_of_share(share(terms), static_cast<double>(terms.size()), df_);
}

Columns Probe::supported(const std::vector<Term>& terms, const Columns& rivals,
                         double level) const {
  const Regression before = fit(terms);
  Columns kept;
  for (const int rival : rivals) {
    Regression after = before;
    after.add(table_.values({rival}));
    if (log_p_of_step(before, after) < std::log(level)) kept.push_back(rival);
  }
  return kept;
}

std::pair<double, double> Probe::own_slope(const std::vector<Term>& terms) const {
  Regression regression(next_);
  for (const Term& term : terms) regression.add(table_.values(term));
  const Values novel = regression.beyond(level_);
  const double spread = dot(novel, novel);
  const double df = df_ - static_cast<double>(terms.size());
  if (spread == 0 || df < 1) return {0, INFINITY};
  const double slope = regression.add(level_) / std::sqrt(spread);
  return {slope, regression.unexplained() / (df * spread)};
}

std::vector<int> Probe::signs(const Columns& members) const {
  // A large set leaves too few pairs to hold its other members fixed.
  if (members.size() > kMostTerms || 3 * static_cast<double>(members.size()) > df_) {
    return signs_alone(members, partial_correlations(members));
  }
  std::vector<int> result;
  for (const int member : members) {
    Regression regression = start_;
    for (const int other : members) {
      if (other != member) regression.add(table_.values({other}));
    }
    double slope = regression.add(table_.values({member}));
    // A member that others span, such as a copy, has only its effect alone to go by.
    if (slope == 0) slope = Regression(start_).add(table_.values({member}));
    const double unexplained = regression.unexplained();
    for (const int other : members) regression.add(table_.values({member, other}));
    const auto count = static_cast<double>(members.size());
    result.push_back(sign_of_effect(slope, unexplained - regression.unexplained(), count,
                                    unexplained, df_ - count));
  }
  return result;
}

Values Probe::partial_correlations(const Columns& pool) const {
  Values correlations(pool.size());
  if (start_.unexplained() < 1e-10) return correlations;
  const ColumnEffects linear(table_.linear(), pool, start_);
  const double scale = 1 / std::sqrt(start_.unexplained());
  for (std::size_t i = 0; i < pool.size(); ++i) correlations[i] = linear.effect(i) * scale;
  return correlations;
}

std::vector<int> Probe::signs_alone(const Columns& pool, const Values& correlations) const {
  const ColumnEffects squares(table_.squares(), pool, start_);
  const double unexplained = start_.unexplained();
  std::vector<int> result(pool.size());
  for (std::size_t i = 0; i < pool.size(); ++i) {
    const double curved = squares.effect(i);
    result[i] = sign_of_effect(correlations[i], curved * curved / unexplained, 1, 1, df_);
  }
  return result;
}

}  // namespace regsets
