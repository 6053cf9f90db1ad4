#pragma once

#include <string_view>
#include <vector>

#include "frontend/host/base/call_sites.h"

// The process may be a Python interpreter. Its functions are then looked up by name, so
// one build serves every version from 3.10 on.
namespace warpsim::host::python {

/// The innermost calls of this thread that are in the user's own Python. None if it runs no Python.
std::vector<CallSite> calls();

/// Whether a file belongs to Python itself, or to a GPU framework or a test runner that is installed in it.
bool is_frameworks(std::string_view path);
/// The same for the program or library that holds an address.
bool is_frameworks_code(const void* address);

/// While it lives, other threads may run Python.
class ReleasedInterpreter {
 public:
  ReleasedInterpreter();
  ~ReleasedInterpreter();

 private:
  void* thread_ = nullptr;
};

}  // namespace warpsim::host::python
