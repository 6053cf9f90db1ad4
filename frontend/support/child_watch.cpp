#include "frontend/support/child_watch.h"

#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "frontend/support/descendants.h"
#include "frontend/support/process.h"

namespace warpsim::support {
namespace {

constexpr std::chrono::seconds time_to_end{2};

sigset_t watched_signals() {
  sigset_t watched;
  sigemptyset(&watched);
  for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP}) sigaddset(&watched, signal);
  return watched;
}

/// A terminal's Ctrl-C has reached the program already. Its hang-up may reach only the leader of the session.
bool is_to_pass_on(int signal, int code) { return signal != SIGCHLD && (signal != SIGINT || code != SI_KERNEL); }

/// As under `nohup`.
bool is_ignored(int signal) {
  struct sigaction action {};
  sigaction(signal, nullptr, &action);
  return action.sa_handler == SIG_IGN;
}

/// All that the parent does after the fork. The watched signals are blocked.
[[noreturn]] void stand_in_for(pid_t child, bool has_other_children) {
  const sigset_t watched = watched_signals();
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t signal{};
    if (sigwaitinfo(&watched, &signal) > 0 && is_to_pass_on(signal.si_signo, signal.si_code))
      kill(child, signal.si_signo);
  }
  if (WIFSIGNALED(status) && !has_other_children) kill_descendants();
  _exit(shell_status(status));
}

}  // namespace

void ChildWatch::fork_once() {
  if (parent_ != 0) return;
  parent_ = getpid();
  const sigset_t watched = watched_signals();
  // If it were inherited as ignored, the program's exit status would be thrown away.
  std::signal(SIGCHLD, SIG_DFL);
  // A shell that has made way for warpsim may have left some, and those are not ours to kill.
  siginfo_t ignored{};
  const bool has_other_children = waitid(P_ALL, 0, &ignored, WEXITED | WNOHANG | WNOWAIT) == 0;
  adopt_orphans();
  sigset_t earlier;
  pthread_sigmask(SIG_BLOCK, &watched, &earlier);
  if (const pid_t self = checked(fork(), "start the program"); self != 0) stand_in_for(self, has_other_children);

  adopt_orphans();
  // Any watched signal will do: update() sees that the parent has changed.
  prctl(PR_SET_PDEATHSIG, SIGCHLD);
  pthread_sigmask(SIG_SETMASK, &earlier, nullptr);
}

ChildWatch::ChildWatch(const Command& command, const Environment& environment) {
  fork_once();
  const sigset_t watched = watched_signals();
  pthread_sigmask(SIG_BLOCK, &watched, &earlier_mask_);
  signals_ = Descriptor(checked(signalfd(-1, &watched, SFD_CLOEXEC | SFD_NONBLOCK), "watch the program"));
  // The program inherits the mask. It may have ended before that is set again.
  pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr);
  child_ = start(command, environment);
  pthread_sigmask(SIG_BLOCK, &watched, nullptr);
  update();
}

ChildWatch::~ChildWatch() {
  if (!is_over()) kill_descendants();
  wait_status_ = 0;
  take_signals();
  pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr);
}

int ChildWatch::timeout() const {
  if (!deadline_) return -1;
  return std::max<int>(0, std::chrono::ceil<std::chrono::milliseconds>(*deadline_ - Clock::now()).count());
}

void ChildWatch::update() {
  take_signals();
  if (getppid() != parent_) {
    kill_descendants();
    raise(SIGKILL);
  }
  const bool has_children = reap();
  if (wait_status_ && stop_signal_) {
    for (const pid_t process : descendants()) kill(process, *stop_signal_);
    stop_signal_.reset();
    deadline_ = Clock::now() + time_to_end;
  }
  if (deadline_ && (!has_children || Clock::now() >= *deadline_)) {
    kill_descendants();
    deadline_.reset();
  }
}

void ChildWatch::take_signals() {
  for (signalfd_siginfo signal{}; read(descriptor(), &signal, sizeof signal) > 0;) {
    const int number = static_cast<int>(signal.ssi_signo);
    const bool means_stop = number != SIGCHLD && !is_ignored(number);
    was_told_to_stop_ |= means_stop;
    if (wait_status_) continue;
    if (is_to_pass_on(number, signal.ssi_code)) kill(child_, number);
    if (means_stop) stop_signal_ = number;
  }
}

bool ChildWatch::reap() {
  for (int status = 0;;) {
    const pid_t ended = waitpid(-1, &status, WNOHANG);
    if (ended <= 0) return ended == 0;
    if (ended == child_ && !wait_status_) wait_status_ = status;
  }
}

}  // namespace warpsim::support
