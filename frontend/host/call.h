#pragma once

#include <functional>

#include "frontend/host/process.h"

namespace warpsim::host {

using Work = std::function<void(Process&)>;
using ContextWork = std::function<void(Context&)>;

/// One call of an API's function.
struct Call {
  const char* name;
  const char* (*name_of)(Error);        ///< As that API spells it.
  bool has_own_default_stream = false;  ///< The null stream is the thread's own, not the legacy one.
};

/// The boundary between a program and warpsim. It does a call's work under the lock. Where CUDA would refuse, it tells
/// the user why and returns the error; on what is unsupported, and on a bug of ours, it ends the process.
Error enter(const Call& call, const Work& work);

/// The program has fetched an error, or has had one put into words.
void note_error_read();

}  // namespace warpsim::host
