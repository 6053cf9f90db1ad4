// Of the threads that the runtime library has in place of TBB's.
#include "sim/workers.h"

#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <latch>
#include <mutex>
#include <set>
#include <stdexcept>

namespace warpsim::sim {
namespace {

constexpr unsigned workers = 4;

/// Returns only if all the workers run at once.
std::set<pid_t> meet() {
  std::latch all(workers);
  std::mutex mutex;
  std::set<pid_t> threads;
  run_workers(workers, [&] {
    all.arrive_and_wait();
    const std::scoped_lock lock(mutex);
    threads.insert(gettid());
  });
  return threads;
}

TEST_CASE("workers run at once, on the same threads each time") {
  const std::set<pid_t> first = meet();
  CHECK(first.size() == workers);
  for (int launch = 0; launch < 1000; ++launch) run_workers(workers, [] {});
  CHECK(meet() == first);
}

TEST_CASE("a helper's exception reaches the caller") {
  std::latch both(2);
  const auto work = [&, caller = gettid()] {
    both.arrive_and_wait();
    if (gettid() != caller) throw std::range_error("a helper's");
  };
  CHECK_THROWS_AS(run_workers(2, work), std::range_error);
}

TEST_CASE("the child of a fork gets workers of its own") {
  meet();
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    _exit(meet().size() == workers ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
}

}  // namespace
}  // namespace warpsim::sim
