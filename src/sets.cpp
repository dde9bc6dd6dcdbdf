#include <Rcpp.h>

#include "job.h"
#include "search/edges.h"
#include "search/published.h"
#include "search/validated.h"

using Rcpp::Named;
using namespace regsets;

namespace {

// What is kept of a set once its trees are gone.
struct SetRecord {
  Columns columns;
  Values importance;
  std::vector<int> signs;
  Values predictions;
  std::shared_ptr<Model> custom_model;
};

std::vector<SetRecord> record_sets(SetFinder& finder, const Forecast& forecast, const Job& job,
                                   const Target& target) {
  std::vector<SetRecord> records;
  find_disjoint_sets(finder, target.candidates, [&](RegulatorSet set) {
    const Model& model = *set.model;
    records.push_back({model.columns, model.importance, std::move(set.signs),
                       forecast.next_level(model, job.held_out_x, target.held_out),
                       is_custom(model) ? set.model : nullptr});
  });
  return records;
}

Rcpp::List wrap_sets(const std::vector<std::vector<SetRecord>>& by_target, std::size_t held_out) {
  std::vector<int> counts;
  std::vector<int> sizes;
  Columns columns;
  Values importance;
  std::vector<int> signs;
  std::vector<Values> predictions;
  std::vector<Rcpp::RObject> models;
  for (const auto& records : by_target) {
    counts.push_back(static_cast<int>(records.size()));
    for (const SetRecord& set : records) {
      sizes.push_back(static_cast<int>(set.columns.size()));
      columns.insert(columns.end(), set.columns.begin(), set.columns.end());
      importance.insert(importance.end(), set.importance.begin(), set.importance.end());
      signs.insert(signs.end(), set.signs.begin(), set.signs.end());
      predictions.push_back(set.predictions);
      if (set.custom_model) models.emplace_back(r_model(*set.custom_model));
    }
  }
  return Rcpp::List::create(Named("n_sets") = counts, Named("size") = sizes,
                            Named("column") = wrap_columns(columns),
                            Named("importance") = importance, Named("sign") = signs,
                            Named("predictions") = wrap_matrix(predictions, held_out),
                            Named("models") = Rcpp::List(models.begin(), models.end()));
}

// What is kept of each target's model on all candidates: its held-out predictions and, where the
// chunk asks for some, its most important regulators.
class FullModels {
 public:
  FullModels(const Job& job, const Rcpp::List& chunk)
      : held_out_x_(job.held_out_x),
        top_sizes_(Rcpp::as<std::vector<int>>(chunk["top_size"])),
        predictions_(job.targets.size()),
        tops_(job.targets.size()) {}

  void record(const Model& model, const Forecast& forecast, const Target& target,
              std::size_t index) {
    predictions_[index] = forecast.next_level(model, held_out_x_, target.held_out);
    if (top_sizes_[index] > 0) tops_[index] = most_important(model, top_sizes_[index]);
  }

  Rcpp::List add_to(Rcpp::List result) const {
    result["full"] = wrap_matrix(predictions_, held_out_x_.rows);
    result["top"] = wrap_column_lists(tops_);
    return result;
  }

 private:
  MatrixView held_out_x_;
  std::vector<int> top_sizes_;
  std::vector<Values> predictions_;
  std::vector<Columns> tops_;
};

ValidatedDesign as_design(const Rcpp::List& design, const Job& job) {
  const Columns background = as_columns(design["background"]);
  return {TermTable(job.x, as_nuisance(design["beyond_batch"]), job.prepare, background),
          TermTable(job.x, as_nuisance(design["beyond_profile"]), job.prepare, background),
          as_nuisance(design["beyond_series"]), Rcpp::as<double>(design["profile_share"]),
          Rcpp::as<bool>(design["can_grade"])};
}

TermTable batch_terms(const Rcpp::List& problem, const Job& job) {
  return {job.x, as_nuisance(Rcpp::List(problem["design"])["beyond_batch"]), job.prepare};
}

ValidatedOptions as_options(const Rcpp::List& rule) {
  const auto count = [&rule](const char* name) { return Rcpp::as<std::size_t>(rule[name]); };
  return {Rcpp::as<double>(rule["alpha"]), Rcpp::as<double>(rule["keep"]), count("max_size"),
          count("max_sets"), count("max_profile_sets")};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_screen_validated(const Rcpp::List& problem, const Rcpp::List& chunk, int threads,
                                const Rcpp::Function& progress) {
  const Job job(problem, chunk, threads, progress);
  const ValidatedDesign design = as_design(problem["design"], job);
  const ValidatedOptions options = as_options(problem["rule"]);
  const std::size_t count = job.targets.size();
  Values p_values(count);
  std::vector<int> specific(count);
  std::vector<Values> forecasts(count);
  std::vector<Columns> shortlists(count);
  const auto search_level = Rcpp::as<double>(problem["search_level"]);
  FullModels full(job, chunk);
  job.for_each_target([&](const Target& target, std::size_t index) {
    ValidatedFinder finder(*job.learner, design, target, options);
    const Screening screening = finder.screen(search_level);
    const Forecast& forecast = finder.forecast();
    p_values[index] = screening.p_value;
    specific[index] = static_cast<int>(finder.is_specific());
    forecasts[index] = {forecast.carry, forecast.deviation, forecast.weight};
    shortlists[index] = screening.shortlist;
    full.record(*screening.full_model, forecast, target, index);
  });
  return full.add_to(Rcpp::List::create(Named("p_value") = p_values, Named("specific") = specific,
                                        Named("forecast") = wrap_matrix(forecasts, 3),
                                        Named("shortlist") = wrap_column_lists(shortlists)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_search_validated(const Rcpp::List& problem, const Rcpp::List& chunk, int threads,
                                const Rcpp::Function& progress) {
  const Job job(problem, chunk, threads, progress);
  const ValidatedDesign design = as_design(problem["design"], job);
  const ValidatedOptions options = as_options(problem["rule"]);
  const std::vector<Columns> shortlists = as_column_lists(chunk["shortlist"]);
  std::vector<std::vector<SetRecord>> sets(job.targets.size());
  job.for_each_target([&](const Target& target, std::size_t index) {
    ValidatedFinder finder(*job.learner, design, target, options, shortlists[index]);
    sets[index] = record_sets(finder, finder.forecast(), job, target);
  });
  return wrap_sets(sets, job.held_out_x.rows);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_search_published(const Rcpp::List& problem, const Rcpp::List& chunk, int threads,
                                const Rcpp::Function& progress) {
  const Job job(problem, chunk, threads, progress);
  const TermTable terms = batch_terms(problem, job);
  const auto alpha = Rcpp::as<double>(Rcpp::List(problem["rule"])["alpha"]);
  std::vector<std::vector<SetRecord>> sets(job.targets.size());
  FullModels full(job, chunk);
  job.for_each_target([&](const Target& target, std::size_t index) {
    PublishedFinder finder(*job.learner, terms, target, alpha);
    full.record(finder.full_model(), Forecast(), target, index);
    sets[index] = record_sets(finder, Forecast(), job, target);
  });
  return full.add_to(wrap_sets(sets, job.held_out_x.rows));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_remove_nuisance(const Rcpp::List& nuisance, SEXP x) {
  const Nuisance effects = as_nuisance(nuisance);
  const MatrixView values = as_view(x);
  std::vector<Values> columns(values.cols);
  for (std::size_t col = 0; col < values.cols; ++col) {
    columns[col] = values.copy_column(col);
    effects.remove(columns[col]);
  }
  return wrap_matrix(columns, values.rows);
}

// Grows each entry of the chunk again on its allowed regulators, and predicts `held_out_x`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_regrow(const Rcpp::List& problem, const Rcpp::List& chunk, int threads,
                               const Rcpp::Function& progress) {
  const Job job(problem, chunk, threads, progress);
  const MatrixView forecasts = as_view(chunk["forecast"]);
  std::vector<Values> predictions(job.targets.size());
  job.for_each_target([&](const Target& target, std::size_t index) {
    const double* values = forecasts.column(index);
    const Forecast forecast{values[0], values[1], values[2]};
    const auto model = job.learner->trainer(forecast.response(target), target.key)
                           ->fit(target.candidates, Need::kPredictions);
    predictions[index] = forecast.next_level(*model, job.held_out_x, target.held_out);
  });
  return wrap_matrix(predictions, job.held_out_x.rows);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_hub_scores(const Rcpp::List& problem, const Rcpp::List& panel, int threads,
                                   const Rcpp::Function& progress) {
  const Job job(problem, panel, threads, progress);
  const auto panel_gene = [&job](std::size_t index) { return job.targets.get(index); };
  return hub_scores(batch_terms(problem, job), job.x.cols, job.targets.size(), panel_gene,
                    job.prepare);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_rank_edges(const Rcpp::List& problem, const Rcpp::List& chunk, int threads,
                          const Rcpp::Function& progress) {
  const Job job(problem, chunk, threads, progress);
  const TermTable terms = batch_terms(problem, job);
  const auto hubs = Rcpp::as<Values>(problem["hubs"]);
  std::vector<std::vector<Edge>> by_target(job.targets.size());
  job.for_each_target([&](const Target& target, std::size_t index) {
    by_target[index] = weigh_edges(*job.learner, terms, hubs, target, static_cast<int>(index));
  });

  const std::vector<Edge> edges = heaviest_first(std::move(by_target));
  const auto count =
      std::min<R_xlen_t>(static_cast<R_xlen_t>(edges.size()), Rcpp::as<int>(problem["top"]));
  Rcpp::IntegerVector regulator(count), target(count), sign(count);
  Rcpp::NumericVector weight(count);
  for (R_xlen_t i = 0; i < count; ++i) {
    regulator[i] = edges[i].regulator + 1;
    target[i] = edges[i].target + 1;
    weight[i] = edges[i].weight;
    sign[i] = edges[i].sign;
  }
  return Rcpp::List::create(Named("regulator") = regulator, Named("target") = target,
                            Named("weight") = weight, Named("sign") = sign,
                            Named("count") = static_cast<double>(edges.size()));
}
