#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <optional>
#include <random>

#include "frontend/host/base/handover_lock.h"
#include "frontend/host/streams.h"

namespace warpsim::host {

/// An operation of a stream, with what decides when it may run.
struct Task {
  std::shared_ptr<Stream> stream;
  const Event* event = nullptr;  ///< That it records or waits for.
  bool needs_simulator = false;  ///< It cannot run beside a kernel.
  bool may_poll = false;         ///< It may wait for the host to change some memory.
  bool may_linger = false;       ///< Only a wait can tell the host when it runs.
  std::function<void()> run{};

  bool follows(const Task& earlier) const;
};

/// The work that has not ended when its call returns. As a rule there is none. But a kernel that polls the host's
/// memory runs on a thread of ours, with later work queued behind it; and under a seed work lingers, to run in another
/// legal order. All of it runs under the process's lock, which a polling kernel hands over from time to time.
class Backlog {
 public:
  using Selector = std::function<bool(const Task&)>;

  explicit Backlog(Process& process) : process_(process) {}

  /// Whether the task is to be added. If not it is to run now, and all that it follows has ended.
  bool takes(const Task& task);
  void add(Task task);
  /// Waits until no such task is left.
  void wait_for(const Selector& is_meant);
  void wait_for_all();
  /// As a query has it: false only if such a task is held up by a kernel that polls.
  bool is_done(const Selector& is_meant);
  /// When the process ends. A kernel that still polls is left to its fate.
  void finish();

  bool is_empty() const { return tasks_.empty(); }
  /// Whether our thread has work.
  bool is_running() const { return is_running_; }
  /// Whether its present task has been seen to poll.
  bool has_polled() const { return polls_ != 0; }
  /// For sim::Launch::on_host_poll.
  void let_host_in();

 private:
  void start_thread();
  void run_all();
  void run_any_ready();
  void run(const Task& task);

  Process& process_;
  std::deque<Task> tasks_;  // In the order of their calls. While our thread is running, the first is under way.
  std::optional<std::mt19937_64> random_;
  std::optional<pid_t> threads_process_;
  HandoverLock thread_may_start_;
  std::condition_variable_any changed_;
  std::mutex handover_;
  std::atomic<bool> is_running_ = false;
  std::atomic<std::uint64_t> polls_ = 0;
  std::atomic<unsigned> waiters_ = 0;
};

}  // namespace warpsim::host
