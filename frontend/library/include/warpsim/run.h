#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "frontend/request.h"
#include "warpsim/warpsim.h"

namespace warpsim {

struct RunResult {
  int status = 0;            ///< The command line's exit status: 1 if an error was found.
  sim::LaunchResult launch;  ///< With `explore`, that of the first run. Its findings include suppressed ones.
  std::string printed;       ///< The kernel's printf, unless Options::print took it.
  std::string output;        ///< What the command line writes to standard output: buffers, pictures and statistics.
  std::string messages;      ///< What it writes to standard error: findings, and the summary.
  std::string json;          ///< What `--report` writes.

  /// A buffer or variable as the launch has left it, by its name. Throws Error.
  std::function<std::span<const std::byte>(const std::string&)> bytes;

  template <Storable T>
  std::vector<T> read(const std::string& name) const {
    const std::span<const std::byte> contents = bytes(name);
    const T* const first = reinterpret_cast<const T*>(contents.data());
    return std::vector<T>(first, first + contents.size() / sizeof(T));
  }
};

/// Does what `warpsim run` does with one kernel or shader of any language, and prints nothing. It is in the library
/// `warpsim::session`. Throws Error where the command line would exit with status 2.
[[gnu::visibility("default")]] RunResult run(const Request& request);

}  // namespace warpsim
