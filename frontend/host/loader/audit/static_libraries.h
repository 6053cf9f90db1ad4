#pragma once

#include "frontend/host/loader/audit/loaded_object.h"

namespace warpsim::loader {

/// If NVIDIA's runtime, cuBLAS or cuRAND is linked into the object, makes each of their functions jump to ours.
/// The calls to them were bound by the linker, so only the symbol table tells where they are.
void patch_static_libraries(const LoadedObject& object);

}  // namespace warpsim::loader
