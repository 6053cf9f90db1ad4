#pragma once

#include "frontend/cli/workspace.h"

namespace warpsim {

using cli::contains;

inline const std::string loop_launch = "loop.ptx --grid 2 --block 64 --arg 'out=u32[128]:zeros' ";
inline const std::string safe_launch = "reverse.ptx --block 64 --arg 'data=i32[64]:iota' --arg safe=1 ";
inline const std::string racing_launch = "reverse.ptx --block 64 --arg 'data=i32[64]:iota' --arg safe=0 ";
inline const std::string lock_launch = "lock.ptx --arg 'word=u32[1]:zeros' ";

/// A folder with the kernels that the tests of traces and of the debugger share.
struct KernelFolder : cli::Workspace {
  KernelFolder() { std::filesystem::copy(PROJECT_FOLDER "/tests/frontend/trace/kernels", path("")); }

  /// The standard output of a command, which must end with `status`.
  std::string output(const std::string& command, int status = 0) const {
    const cli::Outcome outcome = shell(command);
    INFO(command, "\n", outcome.out, outcome.err);
    REQUIRE(outcome.status == status);
    return outcome.out;
  }
};

inline std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace warpsim
