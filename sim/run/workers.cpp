#include "sim/workers.h"

#include <sys/resource.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <future>
#include <limits>
#include <vector>

namespace warpsim::sim {

namespace {

/// TBB ends the process if it cannot start a thread, and each reserves address space for its stack and its heap.
unsigned most_threads() {
  constexpr rlim_t bytes_per_thread = rlim_t{128} << 20;
  rlimit space{};
  getrlimit(RLIMIT_AS, &space);
  return std::clamp<rlim_t>(space.rlim_cur / bytes_per_thread, 1, std::numeric_limits<unsigned>::max());
}

}  // namespace

unsigned thread_count(unsigned threads) {
  return std::min<unsigned>(threads != 0 ? threads : tbb::this_task_arena::max_concurrency(), most_threads());
}

void run_workers(unsigned count, const std::function<void()>& work) {
  if (count == 1) return work();
#ifdef __SANITIZE_THREAD__
  // ThreadSanitizer cannot see how a TBB that was built without it starts and joins its tasks.
  std::vector<std::future<void>> futures;
  while (futures.size() < count) futures.push_back(std::async(std::launch::async, work));
  for (std::future<void>& future : futures) future.get();
  return;
#endif
  const auto run = [&] {
    tbb::task_group workers;
    for (unsigned worker = 1; worker < count; ++worker) workers.run(work);
    workers.run_and_wait(work);
  };
  if (count <= thread_count(0)) return run();
  const tbb::global_control more_than_cores(tbb::global_control::max_allowed_parallelism, count);
  tbb::task_arena(static_cast<int>(count)).execute(run);
}

void start_workers(unsigned threads) {
  run_workers(std::min(thread_count(threads), thread_count(0)), [] {});
}

}  // namespace warpsim::sim
