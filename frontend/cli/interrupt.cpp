#include "frontend/cli/interrupt.h"

#include <atomic>
#include <ctime>

namespace warpsim::cli {
namespace {

// A signal handler has no other way to reach the launch.
std::atomic<sim::Progress*> watched = nullptr;
std::atomic<int> last_signal = SIGINT;
std::atomic<std::time_t> interrupted_at = 0;

void on_signal(int signal) {
  last_signal = signal;
  sim::Progress* const progress = watched;
  if (progress == nullptr) return;
  if (!progress->interrupt.exchange(true)) {
    interrupted_at = std::time(nullptr);
  } else if (std::time(nullptr) > interrupted_at + 1) {
    // Not at once, because `timeout` signals both the process and its group.
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

}  // namespace

InterruptGuard::InterruptGuard(sim::Progress& progress) : outer_(watched.exchange(&progress)) {
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (std::size_t index = 0; index < signals.size(); ++index) {
    sigaction(signals[index], nullptr, &previous_[index]);
    // `nohup` must keep its meaning.
    if (signals[index] != SIGHUP || previous_[index].sa_handler != SIG_IGN) sigaction(signals[index], &action, nullptr);
  }
}

InterruptGuard::~InterruptGuard() {
  for (std::size_t index = 0; index < signals.size(); ++index) sigaction(signals[index], &previous_[index], nullptr);
  watched = outer_;
}

int InterruptGuard::exit_status() { return 128 + last_signal; }

}  // namespace warpsim::cli
