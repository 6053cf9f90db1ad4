#include "frontend/host/connection/launch_watch.h"

#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <thread>

namespace warpsim::host {
namespace {

constexpr int milliseconds_between_looks = 500, looks_before_note = 6;
constexpr const char* host_wait_note =
    "warpsim: a kernel keeps polling the host's memory, and nothing has changed that yet.\n"
    "Ctrl-C shows where the kernel waits.\n";

}  // namespace

LaunchWatch::LaunchWatch(const session::Channel& channel) {
  std::thread([this, descriptor = channel.descriptor()] { watch(descriptor); }).detach();
}

sim::Progress& LaunchWatch::begin_launch() {
  progress_.interrupt = false;
  progress_.finished_blocks = 0;
  is_launching_ = true;
  return progress_;
}

void LaunchWatch::end_launch() {
  is_launching_ = false;
  progress_.waits_for_host = false;
}

void LaunchWatch::watch(int channel) {
  // Signals are for the program's own threads.
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  pollfd hang_up{channel, POLLRDHUP};
  for (int looks = 0; looks < looks_before_note && poll(&hang_up, 1, milliseconds_between_looks) <= 0;) {
    looks = progress_.waits_for_host ? looks + 1 : 0;
    if (looks == looks_before_note) std::fputs(host_wait_note, stderr);
  }
  TEMP_FAILURE_RETRY(poll(&hang_up, 1, -1));
  // Between launches, the next message to warpsim finds that it has gone.
  if (is_launching_) kill(getpid(), SIGKILL);
}

}  // namespace warpsim::host
