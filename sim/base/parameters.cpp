#include "sim/parameters.h"

#include "sim/bits.h"

namespace warpsim::sim {

std::vector<std::vector<std::byte>> ParameterLayout::split(const std::byte* buffer) const {
  std::vector<std::vector<std::byte>> arguments;
  arguments.reserve(places.size());
  for (const Place& place : places) arguments.emplace_back(buffer + place.offset, buffer + place.offset + place.bytes);
  return arguments;
}

ParameterLayout lay_out_parameters(const isa::Module& module, std::uint32_t kernel) {
  ParameterLayout layout;
  for (const isa::Operand& parameter : module.functions[kernel].parameters) {
    const isa::Variable& declared = module.variables[parameter.index];
    layout.places.push_back({round_up(layout.bytes, declared.alignment), declared.size});
    layout.bytes = layout.places.back().offset + declared.size;
  }
  return layout;
}

}  // namespace warpsim::sim
