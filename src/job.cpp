#include "job.h"

#include <algorithm>

#include "monitor.h"
#include "runtime/random.h"

namespace regsets {

TargetTable::TargetTable(const Rcpp::List& targets, std::size_t regulators, int seed)
    : next_(as_view(targets["next_level"])),
      own_(as_view(targets["own"])),
      pooled_(as_view(targets["pooled"])),
      held_out_own_(as_view(targets["held_out_own"])),
      held_out_pooled_(as_view(targets["held_out_pooled"])),
      regulators_(regulators),
      self_(as_columns(targets["self"])),
      allowed_(as_column_lists(targets["allowed"])) {
  for (SEXP name : Rcpp::CharacterVector(targets["names"])) {
    keys_.push_back(stream_key(static_cast<std::uint32_t>(seed), Rf_translateCharUTF8(name)));
  }
}

Target TargetTable::get(std::size_t index) const {
  Target target{next_.copy_column(index),
                {own_.copy_column(index), pooled_.copy_column(index)},
                {held_out_own_.copy_column(index), held_out_pooled_.copy_column(index)},
                allowed_.empty() ? Columns(regulators_) : allowed_[index],
                keys_[index]};
  Columns& candidates = target.candidates;
  if (allowed_.empty()) std::iota(candidates.begin(), candidates.end(), 0);
  candidates.erase(std::remove(candidates.begin(), candidates.end(), self_[index]),
                   candidates.end());
  return target;
}

Runner quiet_runner(int threads) {
  return [threads](std::size_t count, const Task& task) {
    run_tasks(count, std::max(threads, 1), task, [](auto) { Rcpp::checkUserInterrupt(); });
  };
}

Job::Job(const Rcpp::List& problem, const Rcpp::List& chunk, int threads,
         const Rcpp::Function& progress)
    : x(as_view(problem["x"])),
      held_out_x(as_view(problem["held_out_x"])),
      prepare(quiet_runner(threads)),
      targets(chunk, Rf_xlength(problem["regulators"]), Rcpp::as<int>(problem["seed"])),
      learner(as_learner(problem["learner"], x, prepare)),
      threads_(threads),
      monitor_(r_monitor(progress)) {}

void Job::for_each_target(const std::function<void(const Target&, std::size_t)>& task) const {
  run_tasks(
      targets.size(), threads_,
      [&](std::size_t index, std::size_t /*worker*/) { task(targets.get(index), index); },
      monitor_);
}

Nuisance as_nuisance(const Rcpp::List& nuisance) {
  std::vector<Factor> factors;
  for (const Rcpp::List factor : Rcpp::List(nuisance["factors"])) {
    factors.push_back({as_columns(factor["level"]), Rcpp::as<Values>(factor["trend"])});
  }
  return {std::move(factors), Rcpp::as<double>(nuisance["df"])};
}

Rcpp::NumericMatrix wrap_matrix(const std::vector<Values>& columns, std::size_t rows) {
  Rcpp::NumericMatrix matrix(static_cast<int>(rows), static_cast<int>(columns.size()));
  double* to = matrix.begin();
  for (const Values& column : columns) to = std::copy(column.begin(), column.end(), to);
  return matrix;
}

std::vector<Columns> as_column_lists(const Rcpp::List& lists) {
  std::vector<Columns> result;
  for (SEXP columns : lists) result.push_back(as_columns(columns));
  return result;
}

Rcpp::List wrap_column_lists(const std::vector<Columns>& lists) {
  Rcpp::List result(lists.size());
  for (R_xlen_t i = 0; i < result.size(); ++i) result[i] = wrap_columns(lists[i]);
  return result;
}

}  // namespace regsets
