#include "frontend/support/interrupt.h"

#include <atomic>
#include <ctime>

namespace warpsim::support {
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

InterruptGuard::InterruptGuard(sim::Progress& progress, bool takes_ctrl_c) : outer_(watched.exchange(&progress)) {
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (std::size_t index = 0; index < signals.size(); ++index) {
    struct sigaction current {};
    sigaction(signals[index], nullptr, &current);
    if (current.sa_handler == SIG_DFL || (takes_ctrl_c && signals[index] == SIGINT))
      sigaction(signals[index], &action, &replaced_[index].emplace());
  }
}

InterruptGuard::~InterruptGuard() {
  for (std::size_t index = 0; index < signals.size(); ++index) {
    const std::optional<struct sigaction>& replaced = replaced_[index];
    if (!replaced) continue;
    struct sigaction current {};
    sigaction(signals[index], &*replaced, &current);
    // Another thread of the program has made its own choice meanwhile.
    if (current.sa_handler != on_signal) sigaction(signals[index], &current, nullptr);
  }
  watched = outer_;
}

int InterruptGuard::exit_status() { return 128 + last_signal; }

}  // namespace warpsim::support
