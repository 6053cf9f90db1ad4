#pragma once

#include <library_types.h>

#include <functional>
#include <string_view>

#include "frontend/host/call.h"
#include "frontend/host/libraries/device_memory.h"

// What the stand-ins for NVIDIA's libraries share: the way in, and the way onto a stream.
namespace warpsim::libraries {

using host::CallFailure;
using host::Error;
using host::pointee;
using host::require;

/// host::enter, in the context that the runtime API would use.
Error enter(const host::Call& call, const host::ContextWork& work);

/// For what NVIDIA's library does and ours does not. It ends the process, with a message that names the call.
[[noreturn]] void refuse(std::string_view what);

/// What a routine runs on.
struct Device {
  DeviceMemory memory;
  unsigned threads;  ///< As in sim::Options.
};

/// A graph may run it later, and many times, so it must own what it needs.
using Work = std::function<void(Device&)>;

/// On no stream.
void run_now(host::Process& process, const char* name, const Work& work);
void submit(host::Context& context, host::Handle stream, const char* name, Work work);
/// For work that writes to the host's own variables. It cannot be captured.
void submit_and_wait(host::Context& context, host::Handle stream, const char* name, Work work);

struct Version {
  int major, minor, patch;

  int number(int major_weight) const { return major * major_weight + minor * 100 + patch; }
  int part(libraryPropertyType property) const;
};

}  // namespace warpsim::libraries
