#pragma once

#include <span>
#include <vector>

#include "isa/module.h"

namespace warpsim::isa {

/// A link of an instruction's chain of inlined calls that its `.loc` leaves open. All are indices of locations.
struct GuessedCaller {
  std::uint32_t guess = 0;  ///< The one that the chain has for now; 0 if the chain is certain.
  std::span<const std::uint32_t> choices;
};

/// For each instruction, the likeliest of its choices. Only those that a finding may cite are given thought.
std::vector<std::uint32_t> choose_callers(const Module& module, const Function& function,
                                          const std::vector<GuessedCaller>& guesses);

}  // namespace warpsim::isa
