// The one parallel runner. Tasks run off the calling thread, which stays free to talk to R.
#pragma once

#include <cstddef>
#include <functional>

namespace regsets {

// `worker` is below the thread count, and no two running tasks share one.
using Task = std::function<void(std::size_t task, std::size_t worker)>;

// Called on the calling thread a few times a second. It stops the run by throwing.
using Monitor = std::function<void(std::size_t tasks_done)>;

// Runs tasks 0 .. count - 1, and rethrows the first error once every worker has stopped.
// With no threads, the tasks run on the calling thread and so may call R.
void run_tasks(std::size_t count, std::size_t threads, const Task& task, const Monitor& monitor);

// run_tasks() with its threads and monitor already chosen.
using Runner = std::function<void(std::size_t count, const Task& task)>;

// Long tasks call this often. It unwinds the task once its run has been stopped.
void stop_if_cancelled();

}  // namespace regsets
