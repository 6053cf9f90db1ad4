#include "frontend/host/backlog.h"

#include <algorithm>
#include <csignal>
#include <thread>

#include "frontend/host/call.h"
#include "frontend/host/connection/connection.h"

namespace warpsim::host {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_lingering = 32;
/// A kernel may give up after so many tries. The simulator is slow, but at first it pauses too, to give the host its
/// time.
constexpr std::uint64_t polls_with_pause = 2000;

/// Signals are for the program's own threads, apart from those that this one causes.
void block_signals() {
  sigset_t signals;
  sigfillset(&signals);
  for (const int own : {SIGSEGV, SIGTRAP, SIGBUS}) sigdelset(&signals, own);
  pthread_sigmask(SIG_SETMASK, &signals, nullptr);
}

}  // namespace

bool Task::follows(const Task& earlier) const {
  const auto joins = [](const Stream& one, const Stream& other) {
    return one.context == other.context && one.kind == Stream::Kind::legacy && other.kind != Stream::Kind::non_blocking;
  };
  return stream == earlier.stream || joins(*stream, *earlier.stream) || joins(*earlier.stream, *stream) ||
         (event != nullptr && event == earlier.event);
}

bool Backlog::takes(const Task& task) {
  const auto is_before = [&](const Task& earlier) { return task.needs_simulator || task.follows(earlier); };
  if (is_running_) return std::ranges::any_of(tasks_, is_before);
  const session::RuntimeSettings& settings = process_.settings();
  if (settings.debugging) return false;
  if (task.may_linger && !task.may_poll && settings.machine.seed) return true;
  if (!tasks_.empty()) wait_for(is_before);
  return task.may_poll;
}

void Backlog::add(Task task) {
  const bool starts_thread = task.may_poll && !is_running_;
  tasks_.push_back(std::move(task));
  if (starts_thread) {
    is_running_ = true;
    start_thread();
    changed_.wait(process_.lock, [&] { return !is_running_ || has_polled(); });
  }
  while (!is_running_ && tasks_.size() > most_lingering) run_any_ready();
}

void Backlog::wait_for(const Selector& is_meant) {
  while (std::ranges::any_of(tasks_, is_meant)) {
    if (!is_running_) {
      run_any_ready();
      continue;
    }
    ++waiters_;
    changed_.wait(process_.lock);
    --waiters_;
  }
}

void Backlog::wait_for_all() {
  wait_for([](const Task&) { return true; });
}

bool Backlog::is_done(const Selector& is_meant) { return !is_running_ || std::ranges::none_of(tasks_, is_meant); }

void Backlog::finish() {
  ++waiters_;
  for (std::uint64_t polls = polls_; is_running_; polls = polls_) {
    if (!changed_.wait_for(process_.lock, 1s, [&] { return !is_running_; }) && polls_ != polls) return;
  }
  wait_for_all();
}

void Backlog::let_host_in() {
  const std::scoped_lock one_worker(handover_);
  const std::uint64_t polls = ++polls_;
  if (polls == 1) changed_.notify_all();
  const bool pauses = polls < polls_with_pause && waiters_ == 0;
  if (!pauses && !process_.lock.is_wanted()) return;
  process_.lock.unlock();
  std::this_thread::sleep_for(pauses ? 1ms : 20us);
  process_.lock.lock();
}

void Backlog::start_thread() {
  if (std::exchange(threads_process_, getpid()) == getpid()) return thread_may_start_.unlock();
  thread_may_start_.try_lock();
  std::thread([this] {
    block_signals();
    for (;; thread_may_start_.lock())
      enter({"queued work", [](Error) { return "an error"; }}, [&](Process&) { run_all(); });
  }).detach();
}

void Backlog::run_all() {
  while (!tasks_.empty()) {
    run(tasks_.front());
    tasks_.pop_front();
    polls_ = 0;
    changed_.notify_all();
  }
  is_running_ = false;
}

void Backlog::run_any_ready() {
  if (!random_) random_.emplace(process_.settings().machine.seed.value_or(0));
  std::vector<std::deque<Task>::iterator> ready;
  for (auto task = tasks_.begin(); task != tasks_.end(); ++task) {
    if (std::none_of(tasks_.begin(), task, [&](const Task& earlier) { return task->follows(earlier); }))
      ready.push_back(task);
  }
  const auto chosen = ready[(*random_)() % ready.size()];
  const Task task = std::move(*chosen);
  tasks_.erase(chosen);
  run(task);
}

// Its call has returned, so a failure is the result of later calls, as a kernel's fault is.
void Backlog::run(const Task& task) {
  try {
    task.run();
  } catch (const CallFailure& failure) {
    process_.connection().note("work that was queued has failed: " + failure.cause);
    task.stream->context->sticky_error = Error::launch_failure;
  }
}

}  // namespace warpsim::host
