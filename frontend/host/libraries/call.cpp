#include "frontend/host/libraries/call.h"

#include <fmt/core.h>

#include "isa/error.h"
#include "sim/default_arithmetic.h"

namespace warpsim::libraries {
namespace {

struct Refusal {
  std::string what;
};

}  // namespace

void run_now(host::Process& process, const char* name, const Work& work) {
  const DefaultArithmetic arithmetic;
  const sim::Options& options = process.settings().machine;
  Device device{DeviceMemory(process.memory), options.threads};
  work(device);
  if (!options.checks.init || device.memory.first_undefined().empty()) return;
  process.note(name, host::current_call_stack(),
               fmt::format("reads uninitialised memory: {}; what it computes from that is uninitialised too",
                           device.memory.first_undefined()));
}

Error enter(const host::Call& call, const host::ContextWork& work) {
  return host::enter(call, [&](host::Process& process) {
    try {
      work(process.runtime_context());
    } catch (const Refusal& refusal) {
      const std::optional<host::CallSite> site = process.sites.locate(host::current_call_stack());
      throw isa::InputError(fmt::format("{}{} needs {}, which is not supported", call.name,
                                        site ? ' ' + site->phrase() : "", refusal.what));
    }
  });
}

void refuse(std::string_view what) { throw Refusal{std::string(what)}; }

void submit(host::Context& context, host::Handle stream, const char* name, Work work) {
  host::submit(context.usable(), stream,
               host::LibraryCall{name, [name, work = std::move(work)](host::Context& running) {
                                   run_now(running.process, name, work);
                                 }});
}

void submit_and_wait(host::Context& context, host::Handle stream, const char* name, Work work) {
  // In a capture this fails, before a graph can take pointers to variables that will be gone when it runs.
  host::synchronize(context.usable().stream(stream));
  submit(context, stream, name, std::move(work));
  host::synchronize(context.stream(stream));
}

int Version::part(libraryPropertyType property) const {
  require(property >= MAJOR_VERSION && property <= PATCH_LEVEL, "there is no such property");
  return property == MAJOR_VERSION ? major : property == MINOR_VERSION ? minor : patch;
}

}  // namespace warpsim::libraries
