#include "frontend/cuda/child_watch.h"

#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

namespace warpsim::cuda {

ChildWatch::ChildWatch(const Command& command, const Environment& environment) {
  sigset_t watched;
  sigemptyset(&watched);
  for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP}) sigaddset(&watched, signal);
  signals_ = Descriptor(checked(signalfd(-1, &watched, SFD_CLOEXEC | SFD_NONBLOCK), "watch the program"));
  // If it were inherited as ignored, the program's exit status would be thrown away.
  std::signal(SIGCHLD, SIG_DFL);
  child_ = start(command, environment);
  // Only now, since the program would inherit the mask. It may have ended already.
  pthread_sigmask(SIG_BLOCK, &watched, &earlier_mask_);
  update();
}

ChildWatch::~ChildWatch() {
  if (!wait_status_) {
    kill(child_, SIGKILL);
    waitpid(child_, &wait_status_.emplace(), 0);
  }
  update();
  pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr);
}

void ChildWatch::update() {
  for (signalfd_siginfo signal{}; read(descriptor(), &signal, sizeof signal) > 0;) {
    // A terminal's signal has reached the program already.
    const bool for_program = signal.ssi_signo != SIGCHLD && signal.ssi_code != SI_KERNEL;
    if (for_program && !wait_status_) kill(child_, signal.ssi_signo);
  }
  int status = 0;
  if (!wait_status_ && waitpid(child_, &status, WNOHANG) == child_) wait_status_ = status;
}

}  // namespace warpsim::cuda
