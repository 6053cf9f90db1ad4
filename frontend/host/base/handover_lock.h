#pragma once

#include <semaphore.h>
#include <unistd.h>
#include <atomic>
#include <cerrno>

namespace warpsim::host {

/// A lock that any thread may release, and that a signal handler may try. The simulator's workers hand it to the host
/// while a kernel waits.
class HandoverLock {
 public:
  HandoverLock() { sem_init(&turns_, 0, 1); }

  void lock() {
    ++waiting_;
    TEMP_FAILURE_RETRY(sem_wait(&turns_));
    --waiting_;
  }
  bool try_lock() { return sem_trywait(&turns_) == 0; }
  void unlock() { sem_post(&turns_); }
  bool is_wanted() const { return waiting_ != 0; }

 private:
  sem_t turns_{};
  std::atomic<unsigned> waiting_ = 0;
};

}  // namespace warpsim::host
