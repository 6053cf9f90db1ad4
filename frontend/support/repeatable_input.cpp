#include "frontend/support/repeatable_input.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <future>

#include "frontend/support/redirection.h"

namespace warpsim::support {
namespace {

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    checked(pipe2(ends.data(), O_CLOEXEC), "make a pipe");
    reading = Descriptor(ends[0]);
    writing = Descriptor(ends[1]);
  }

  Descriptor reading, writing;
};

/// A thread that is started meanwhile takes no signal, so that all are left to this one.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

RepeatableInput::RepeatableInput() : source_(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)) {
  has_ended_ = isatty(STDIN_FILENO) != 0;
  if (!has_ended_) start_ = lseek(STDIN_FILENO, 0, SEEK_CUR);
}

void RepeatableInput::feed(const std::function<void()>& run) {
  if (source_.number() < 0) return run();
  if (start_ >= 0) {
    lseek(STDIN_FILENO, start_, SEEK_SET);
    return run();
  }
  Pipe input, stop;
  checked(fcntl(input.writing.number(), F_SETFL, O_NONBLOCK), "make a pipe");
  const Redirection redirection(stdin, input.reading.number());
  const std::future<void> relaying = [&] {
    const SignalsBlocked blocked;
    return std::async(std::launch::async, &RepeatableInput::relay, this, std::move(input.writing),
                      stop.reading.number());
  }();
  // It is closed before the relay is waited for, however `run` ends.
  const Descriptor stopper = std::move(stop.writing);
  run();
}

void RepeatableInput::relay(Descriptor to, int stop) {
  for (std::size_t sent = 0; sent < kept_.size() || !has_ended_;) {
    const bool is_behind = sent < kept_.size();
    std::array polled{pollfd{stop, POLLIN},
                      is_behind ? pollfd{to.number(), POLLOUT} : pollfd{source_.number(), POLLIN}};
    if (poll(polled.data(), polled.size(), -1) < 0 || polled[0].revents != 0) return;
    if (is_behind) {
      sent += std::max<ssize_t>(write(to.number(), kept_.data() + sent, kept_.size() - sent), 0);
      continue;
    }
    std::array<char, 1 << 16> piece{};
    const ssize_t size = read(source_.number(), piece.data(), piece.size());
    has_ended_ = size == 0 || (size < 0 && errno != EAGAIN);
    if (size > 0) kept_.append(piece.data(), size);
  }
}

}  // namespace warpsim::support
