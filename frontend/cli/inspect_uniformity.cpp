#include "frontend/cli/inspect_uniformity.h"

namespace warpsim::cli {

UniformityNotes uniformity_notes(const isa::Module& /*module*/, std::uint32_t /*function*/) { return {}; }

}  // namespace warpsim::cli
