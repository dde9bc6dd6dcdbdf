// Connects the parallel runner to R's interrupts and progress bar.
#pragma once

#include <Rcpp.h>

#include "runtime/parallel.h"

namespace regsets {

// `progress` is the function that progress_bar() returns in R.
inline Monitor r_monitor(const Rcpp::Function& progress) {
  return [progress](std::size_t tasks_done) {
    Rcpp::checkUserInterrupt();
    progress(static_cast<double>(tasks_done));
  };
}

}  // namespace regsets
