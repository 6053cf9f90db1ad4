// sim/workers.h without TBB, which comes only as a shared library.
#include "sim/workers.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <deque>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>

namespace warpsim::sim {
namespace {

struct Job {
  const std::function<void()>& work;
  unsigned helpers = 0;  ///< Those that are at work on it.
  std::exception_ptr failure{};
};

/// Threads that sleep between launches, and live as long as the process.
class Pool {
 public:
  void run(unsigned count, const std::function<void()>& work) {
    Job job{work};
    std::unique_lock lock(mutex_);
    offers_.insert(offers_.end(), count - 1, &job);
    while (idle_ < offers_.size() && add_thread()) ++idle_;
    // Each helper wakes the next, so that a short launch wakes few.
    offered_.notify_one();
    take_part(job, lock);
    // The work is done, so a helper that has not begun need not be waited for.
    std::erase(offers_, &job);
    left_.wait(lock, [&] { return job.helpers == 0; });
    if (job.failure) std::rethrow_exception(job.failure);
  }

 private:
  static void take_part(Job& job, std::unique_lock<std::mutex>& lock) {
    std::exception_ptr failure;
    lock.unlock();
    try {
      job.work();
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    if (!job.failure) job.failure = failure;
  }

  /// False if the system has no more threads to give. The launch then makes do with fewer.
  bool add_thread() {
    try {
      std::thread([this] { help(); }).detach();
      return true;
    } catch (const std::system_error&) {
      return false;
    }
  }

  [[noreturn]] void help() {
    // Signals are for the program's own threads, except those that a fault raises.
    sigset_t signals;
    sigfillset(&signals);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&signals, fault);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    for (std::unique_lock lock(mutex_);; ++idle_) {
      offered_.wait(lock, [&] { return !offers_.empty(); });
      Job& job = *offers_.front();
      offers_.pop_front();
      if (!offers_.empty()) offered_.notify_one();
      --idle_;
      ++job.helpers;
      take_part(job, lock);
      if (--job.helpers == 0) left_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable offered_, left_;
  std::deque<Job*> offers_;  ///< A job for each helper that it still wants.
  std::size_t idle_ = 0;
};

Pool& pool() {
  static Pool* current = new Pool;
  // The child of a fork has none of the threads.
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] { new (current) Pool; });
  return *current;
}

unsigned core_count() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return std::max(std::thread::hardware_concurrency(), 1U);
}

}  // namespace

unsigned thread_count(unsigned threads) {
  static const unsigned cores = core_count();
  return std::min(threads != 0 ? threads : cores, most_threads());
}

void run_workers(unsigned count, const std::function<void()>& work) {
  if (count <= 1) return work();
  pool().run(count, work);
}

void start_workers(unsigned threads) {
  run_workers(std::min(thread_count(threads), thread_count(0)), [] {});
}

}  // namespace warpsim::sim
