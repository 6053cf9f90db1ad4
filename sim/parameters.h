#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "isa/module.h"

namespace warpsim::sim {

/// How a kernel's arguments lie in one buffer, each aligned as its parameter is declared.
struct ParameterLayout {
  struct Place {
    std::size_t offset, bytes;
  };

  /// Gives Launch::arguments.
  std::vector<std::vector<std::byte>> split(const std::byte* buffer) const;

  std::vector<Place> places;
  std::size_t bytes = 0;
};

ParameterLayout lay_out_parameters(const isa::Module& module, std::uint32_t kernel);

}  // namespace warpsim::sim
