// What the code that compilers add to a program calls before main().
#include "frontend/host/cudart/call.h"

using namespace warpsim::cudart;
using namespace warpsim::host;

WARPSIM_EXPORT UnitHandle* __cudaRegisterFatBinary(const void* wrapper) {
  UnitHandle* unit = nullptr;
  api_query([&](Context& context) { unit = &context.registry.add_binary(wrapper); });
  return unit;
}

// An image is loaded when first needed and then kept, so neither of these has work to do.
WARPSIM_EXPORT void __cudaRegisterFatBinaryEnd(UnitHandle* /*unit*/) {}
WARPSIM_EXPORT void __cudaUnregisterFatBinary(UnitHandle* /*unit*/) {}

// The next three are given further arguments, which only repeat what the PTX says.
WARPSIM_EXPORT void __cudaRegisterFunction(UnitHandle* unit, const void* stub, char* /*address*/, const char* name) {
  api_query([&](Context& context) { context.registry.add_kernel(*unit, stub, name); });
}

WARPSIM_EXPORT void __cudaRegisterVar(UnitHandle* unit, void* shadow, char* /*address*/, const char* name) {
  api_query([&](Context& context) { context.registry.add_variable(*unit, shadow, name, context.state().device); });
}

WARPSIM_EXPORT void __cudaRegisterManagedVar(UnitHandle* unit, void** host_pointer, char* /*address*/, const char* name,
                                             int /*is_extern*/, size_t bytes) {
  api_query([&](Context& context) { *host_pointer = context.registry.add_managed_variable(*unit, name, bytes); });
}

void __warpsimRegisterManagedSection(char* begin, char* end) {
  api_query([&](Context& context) { context.registry.add_managed_section({begin, end}); });
}

WARPSIM_EXPORT char __cudaInitModule(UnitHandle* unit) {
  return api_query([&](Context& context) { context.registry.load(*unit->image, context.state().device); }) ==
         cudaSuccess;
}
