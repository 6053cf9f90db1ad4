// What the code that compilers add to a program calls before main().
#include "frontend/host/cudart/call.h"

using namespace warpsim;
using namespace warpsim::cudart;
using namespace warpsim::host;

namespace {

/// Those of libraries that have been closed, or of a program that is ending and may still launch their kernels.
std::vector<Image*> unregistered_images;

}  // namespace

// Nothing registers while a program ends, so this is the time to give the memory of closed libraries back.
WARPSIM_EXPORT Unit* __cudaRegisterFatBinary(const void* wrapper) {
  Unit* unit = nullptr;
  api_query([&](Process& process) {
    for (Image* image : std::exchange(unregistered_images, {})) process.remove_image(*image);
    unit = &process.registry.add_binary(wrapper);
  });
  return unit;
}

// An image is loaded when it is first needed.
WARPSIM_EXPORT void __cudaRegisterFatBinaryEnd(Unit* /*unit*/) {}

WARPSIM_EXPORT void __cudaUnregisterFatBinary(Unit* unit) {
  api_query([&](Process&) {
    if (!unit->image->is_shared) unregistered_images.push_back(unit->image);
  });
}

// The next three are given further arguments, which only repeat what the PTX says.
WARPSIM_EXPORT void __cudaRegisterFunction(Unit* unit, const void* stub, char* /*address*/, const char* name) {
  api_query([&](Process& process) { process.registry.add_kernel(stub, {*unit, name}); });
}

WARPSIM_EXPORT void __cudaRegisterVar(Unit* unit, void* shadow, char* /*address*/, const char* name) {
  api_query([&](Process& process) {
    // Nothing will announce the host's first use of one that is managed.
    if (process.registry.add_variable(shadow, {*unit, name}))
      process.runtime_context().modules.bind_last_managed(*unit->image);
  });
}

WARPSIM_EXPORT void __cudaRegisterManagedVar(Unit* unit, void** host_pointer, char* /*address*/, const char* name,
                                             int /*is_extern*/, size_t bytes) {
  api_query([&](Process& process) { *host_pointer = process.registry.add_managed_variable({*unit, name}, bytes); });
}

void __warpsimRegisterManagedSection(char* begin, char* end) {
  api_query([&](Process& process) { process.registry.add_managed_section({begin, end}); });
}

WARPSIM_EXPORT char __cudaInitModule(Unit* unit) {
  return static_cast<char>(api_query([&](Process& process) { process.runtime_context().modules.load(*unit->image); }) ==
                           cudaSuccess);
}
