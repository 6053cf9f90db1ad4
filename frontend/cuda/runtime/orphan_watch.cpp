#include "frontend/cuda/runtime/orphan_watch.h"

#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <thread>

namespace warpsim::cuda {

OrphanWatch::OrphanWatch(const Channel& channel) {
  std::thread([this, descriptor = channel.descriptor()] {
    // Signals are for the program's own threads.
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    pollfd hang_up{descriptor, POLLRDHUP};
    TEMP_FAILURE_RETRY(poll(&hang_up, 1, -1));
    if (is_launching) kill(getpid(), SIGKILL);
  }).detach();
}

}  // namespace warpsim::cuda
