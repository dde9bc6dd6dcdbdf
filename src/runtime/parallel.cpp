#include "runtime/parallel.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <future>

#include "runtime/rcpp_parallel.h"

namespace regsets {
namespace {

constexpr std::chrono::milliseconds kMonitorInterval(100);

// TBB does not survive a fork, so a forked child must know that it is one.
const auto kLoadingProcess = getpid();

struct Cancelled {};

thread_local const std::atomic<bool>* cancel_flag = nullptr;

// Each worker takes the next task from a shared counter, which balances tasks of uneven length.
class TaskQueue : public RcppParallel::Worker {
 public:
  TaskQueue(std::size_t count, const Task& task) : count_(count), task_(task) {}

  void operator()(std::size_t worker, std::size_t /*end*/) override {
    cancel_flag = &cancelled_;
    try {
      for (std::size_t index = next_++; index < count_ && !cancelled_; index = next_++) {
        task_(index, worker);
        ++done_;
      }
    } catch (...) {
      if (!cancelled_.exchange(true)) error_ = std::current_exception();
    }
    cancel_flag = nullptr;
  }

  void drain(std::size_t threads) {
    if (threads <= 1 || getpid() != kLoadingProcess) {
      (*this)(0, 1);
    } else {
      RcppParallel::parallelFor(0, threads, *this, 1, static_cast<int>(threads));
    }
  }

  void cancel() { cancelled_ = true; }
  std::size_t done() const { return done_; }

  void rethrow_error() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::size_t count_;
  const Task& task_;
  std::atomic<std::size_t> next_{0};
  std::atomic<std::size_t> done_{0};
  std::atomic<bool> cancelled_{false};
  std::exception_ptr error_;
};

}  // namespace

void run_tasks(std::size_t count, std::size_t threads, const Task& task, const Monitor& monitor) {
  if (threads == 0) {
    for (std::size_t index = 0; index < count; ++index) {
      task(index, 0);
      monitor(index + 1);
    }
    return;
  }
  TaskQueue queue(count, task);
  // The future's destructor waits, so no worker outlives this call, even on an interrupt.
  auto finished = std::async(std::launch::async, [&] { queue.drain(std::min(threads, count)); });
  try {
    while (finished.wait_for(kMonitorInterval) != std::future_status::ready) monitor(queue.done());
  } catch (...) {
    queue.cancel();
    throw;
  }
  finished.get();
  queue.rethrow_error();
}

void stop_if_cancelled() {
  if (cancel_flag != nullptr && cancel_flag->load(std::memory_order_relaxed)) throw Cancelled{};
}

}  // namespace regsets
