#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "isa/analysis/uniformity.h"

namespace warpsim::inspect {

/// What `inspect` prints beside a function's instructions and registers. A note that is empty or missing is left out.
struct UniformityNotes {
  std::vector<std::string> instructions;  ///< By Function::body.
  std::vector<std::string> registers;     ///< By Function::registers.
};

UniformityNotes uniformity_notes(const isa::Module& module, std::uint32_t function, const isa::Uniformity& uniformity);

}  // namespace warpsim::inspect
