#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "isa/module.h"

namespace warpsim::isa {

/// What the names in one file of PTX stand for: indices into Module::functions and Module::variables.
struct UnitSymbols {
  std::unordered_map<std::string, std::uint32_t> functions, variables;
};

struct LinkedModule {
  Module module;  ///< Its text is that of the units, end to end.
  std::vector<UnitSymbols> units;
};

/// Parses the PTX of several source files into one module, in which each `.extern` is another file's definition.
/// One that no file defines stays as it is. Throws InputError.
LinkedModule link_ptx(const std::vector<std::string>& units, const std::string& name);

}  // namespace warpsim::isa
