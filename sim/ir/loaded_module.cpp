#include "sim/ir/loaded_module.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "sim/hardware.h"
#include "sim/ir/program.h"

namespace warpsim::sim {

unsigned element_bytes_of(const isa::Variable& variable) {
  return variable.type == isa::Type::b8 ? 0 : isa::bytes_of(variable.type);
}

std::optional<Dim3> cluster_of(const Launch& launch) {
  const auto& required = launch.module->module().functions[launch.kernel].required_cluster;
  return launch.cluster || !required ? launch.cluster : Dim3{(*required)[0], (*required)[1], (*required)[2]};
}

LoadedModule::LoadedModule(std::shared_ptr<const isa::Module> module, GlobalMemory& memory)
    : module_(std::move(module)), allocations_(module_->variables.size()), addresses_(module_->variables.size()) {
  for (std::size_t index = 0; index < allocations_.size(); ++index) {
    const isa::Variable& variable = module_->variables[index];
    const bool is_constant = variable.space == isa::Space::constant;
    if ((!is_constant && variable.space != isa::Space::global) || variable.is_extern) continue;
    if (is_constant && (variable.size > hardware::constant_bytes || constants_.size() + 1 == address::most_windows)) {
      throw isa::InputError(
          fmt::format("`{}` does not fit the {} bytes of constant memory", variable.name, hardware::constant_bytes), {},
          module_->position(variable.line));
    }
    Allocation& allocation =
        memory.allocate(variable.size, variable.name, element_bytes_of(variable), Allocation::Owner::module);
    std::ranges::copy(variable.initialiser, allocation.region.bytes);
    allocation.definedness.define_all();
    allocations_[index] = &allocation;
    addresses_[index] = allocation.region.base;
    if (is_constant) {
      addresses_[index] = address::of_window(constants_.size() + 1);
      Region& region = constants_.emplace_back(allocation.region);
      region.space = isa::Space::constant;
      region.base = address::generic_base(region.space) + addresses_[index];
    }
  }
  for (std::uint32_t index = 0; index < allocations_.size(); ++index) relocate(index);
}

LoadedModule::~LoadedModule() = default;

void LoadedModule::relocate(std::uint32_t variable) {
  if (allocations_[variable] == nullptr) return;
  for (const isa::Relocation& relocation : module_->variables[variable].relocations) {
    const isa::Operand& target = relocation.target;
    Address value = address::of_function(target.index);
    if (target.kind == isa::Operand::Kind::variable) {
      value = addresses_[target.index] + target.value;
      if (relocation.generic) value += address::generic_base(module_->variables[target.index].space);
    }
    value >>= 8 * relocation.first_byte;
    std::memcpy(allocations_[variable]->region.bytes + relocation.offset, &value, relocation.bytes);
  }
}

void LoadedModule::bind_variable(std::uint32_t variable, Allocation& allocation) {
  allocations_[variable] = &allocation;
  addresses_[variable] = allocation.region.base;
  programs_.clear();
  for (std::uint32_t index = 0; index < allocations_.size(); ++index) relocate(index);
}

}  // namespace warpsim::sim
