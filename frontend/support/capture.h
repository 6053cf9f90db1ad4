#pragma once

#include <functional>
#include <string>

namespace warpsim::support {

struct Captured {
  int status = 0;
  std::string text;
};

/// Calls `command`, and gathers what it writes to standard output and standard error, in order.
Captured capture_output(const std::function<int()>& command);

}  // namespace warpsim::support
