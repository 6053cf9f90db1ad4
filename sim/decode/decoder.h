#pragma once

#include <memory>

#include "sim/ir/loaded_module.h"
#include "sim/ir/program.h"

namespace warpsim::sim {

/// Decodes a kernel for blocks of `chunks` times 32 threads. Throws isa::InputError for what is not supported.
/// Both decodings have the same segments, so a run is scheduled alike under either.
std::unique_ptr<Program> decode(const LoadedModule& module, std::uint32_t kernel, unsigned chunks, Decoding decoding);

}  // namespace warpsim::sim
