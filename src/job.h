// The arguments that all passes over targets share, converted once on R's thread.
#pragma once

#include <Rcpp.h>

#include <string>
#include <vector>

#include "learners.h"
#include "search/target.h"
#include "stats/regression.h"

namespace regsets {

// Views of what target_data() gives in R. Workers may call get().
class TargetTable {
 public:
  TargetTable(const Rcpp::List& targets, std::size_t regulators, int seed);

  std::size_t size() const { return keys_.size(); }
  Target get(std::size_t index) const;

 private:
  MatrixView next_, own_, pooled_, held_out_own_, held_out_pooled_;
  std::size_t regulators_;
  Columns self_;                  // each target's own column among the regulators, or negative
  std::vector<Columns> allowed_;  // empty when every regulator is allowed
  std::vector<std::uint64_t> keys_;
};

// Can be interrupted, but reports no progress.
Runner quiet_runner(int threads);

// From what new_problem() and target_data() give in R.
class Job {
 public:
  Job(const Rcpp::List& problem, const Rcpp::List& chunk, int threads,
      const Rcpp::Function& progress);

  // Runs a task for each target, and reports progress.
  void for_each_target(const std::function<void(const Target&, std::size_t)>& task) const;

  MatrixView x;
  MatrixView held_out_x;
  Runner prepare;  // for work that the progress bar does not count
  TargetTable targets;
  std::unique_ptr<Learner> learner;

 private:
  std::size_t threads_;
  Monitor monitor_;
};

Nuisance as_nuisance(const Rcpp::List& nuisance);

// One column for each element.
Rcpp::NumericMatrix wrap_matrix(const std::vector<Values>& columns, std::size_t rows);

std::vector<Columns> as_column_lists(const Rcpp::List& lists);
Rcpp::List wrap_column_lists(const std::vector<Columns>& lists);

}  // namespace regsets
