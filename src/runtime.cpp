#include <Rcpp.h>

#include <chrono>
#include <stdexcept>
#include <thread>
#include <vector>

#include "monitor.h"

// Lets the tests drive the runner: each task waits, then gives its own number, or fails.
// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_run_waiting_tasks(int count, int milliseconds, int failing, int threads,
                                       const Rcpp::Function& progress) {
  std::vector<int> results(count);
  const auto wait = [&](std::size_t task, std::size_t /*worker*/) {
    for (int waited = 0; waited < milliseconds; ++waited) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      regsets::stop_if_cancelled();
    }
    results[task] = static_cast<int>(task) + 1;
    if (results[task] == failing) throw std::runtime_error("a task failed");
  };
  regsets::run_tasks(count, threads, wait, regsets::r_monitor(progress));
  return results;
}
