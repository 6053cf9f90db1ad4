#include "sim/workers.h"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <future>
#include <vector>

namespace warpsim::sim {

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
