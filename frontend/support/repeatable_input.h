#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

#include "frontend/support/process.h"

namespace warpsim::support {

/// Gives several programs in turn the same standard input. A file is wound back. What comes from a pipe is kept, and
/// nobody waits for its end, which may never come. A terminal is not read: the programs get an empty input.
class RepeatableInput {
 public:
  RepeatableInput();

  /// Calls `run` with standard input at its start.
  void feed(const std::function<void()>& run);

 private:
  /// Copies to `to` until the input ends, or `stop` becomes readable.
  void relay(Descriptor to, int stop);

  Descriptor source_;
  off_t start_ = -1;  // Of a file.
  std::string kept_;
  bool has_ended_ = false;
};

}  // namespace warpsim::support
