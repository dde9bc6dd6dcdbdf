// How pair code uses threads. BLAS runs on the calling thread, and plain loops on the runner.
#pragma once

#include <cstddef>

#include "runtime/parallel.h"

namespace regsets {

struct Workers {
  std::size_t threads;
  Monitor monitor;

  // `steps` is a rough count of the operations in all tasks. Few are not worth a thread.
  void run(std::size_t count, std::size_t steps, const Task& task) const {
    constexpr std::size_t kFewSteps = 200000;
    if (steps > kFewSteps) return run_tasks(count, threads, task, monitor);
    for (std::size_t index = 0; index < count; ++index) task(index, 0);
  }

  // Lets the user stop the work between calls to BLAS.
  void allow_stop() const { monitor(0); }
};

}  // namespace regsets
