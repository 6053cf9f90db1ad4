#pragma once

#include "frontend/host/loader/audit/loaded_object.h"

namespace warpsim::loader {

// Both make the functions that a library exports stand for the runtime's, or for refusals.

void rebind_stand_in(const LoadedObject& stand_in);
/// Does nothing unless the object is one of NVIDIA's GPU libraries.
void rebind_nvidias_library(const LoadedObject& object);

}  // namespace warpsim::loader
