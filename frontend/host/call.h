#pragma once

#include <functional>

#include "frontend/host/context.h"

namespace warpsim::host {

using Work = std::function<void(Context&)>;

/// One call of an API's function.
struct Call {
  const char* name;
  const char* (*name_of)(Error);  ///< As that API spells it.
  bool needs_device = true;       ///< If not, it still works after a launch has failed.
};

/// The boundary between a program and warpsim. It does a call's work under the lock. Where CUDA would refuse, it tells
/// the user why and returns the error; on what is unsupported, and on a bug of ours, it ends the process.
Error enter(const Call& call, const Work& work);

}  // namespace warpsim::host
