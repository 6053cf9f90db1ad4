#include "frontend/host/code/modules.h"

#include <fmt/core.h>
#include <algorithm>

#include "isa/analysis/call_graph.h"
#include "isa/symbols/names.h"

namespace warpsim::host {
namespace {

bool calls(const isa::Module& module, const isa::CallGraph& graph, std::string_view callee) {
  const auto is_the_call = [&](const isa::Instruction& instruction) {
    return instruction.category() == isa::Category::call &&
           instruction.operands[1].kind == isa::Operand::Kind::function &&
           module.functions[instruction.operands[1].index].name == callee;
  };
  return std::ranges::any_of(graph.functions, [&](std::uint32_t function) {
    return std::ranges::any_of(module.functions[function].body, is_the_call);
  });
}

}  // namespace

unsigned Kernel::largest_block() const {
  const auto& bound = function().required_block ? function().required_block : function().largest_block;
  if (!bound) return sim::hardware::threads_per_block;
  return std::min<std::uint64_t>(sim::Dim3{(*bound)[0], (*bound)[1], (*bound)[2]}.volume(),
                                 sim::hardware::threads_per_block);
}

sim::LoadedModule& Modules::load(Image& image) {
  if (const auto known = loaded_.find(&image); known != loaded_.end()) return *known->second.module;
  const unsigned capability = device_.hardware().compute_capability;
  image.parse(capability);
  if (is_exact_ && image.architecture() > capability) {
    throw CallFailure{Error::no_code_for_device,
                      fmt::format("its PTX is for sm_{}, and the device is sm_{}", image.architecture(), capability)};
  }
  sim::LoadedModule& module = device_.load(image.module);
  loaded_.emplace(&image, Loaded{&module});
  ++image.contexts;
  for (const Image::ManagedVariable& variable : image.managed) bind(image, variable);
  return module;
}

void Modules::bind(Image& image, const Image::ManagedVariable& variable) {
  sim::LoadedModule& module = load(image);
  if (const auto index = image.find_variable(variable.unit, variable.name))
    device_.bind_variable(module, *index, variable.storage);
}

void Modules::unload(Image& image) {
  const auto loaded = loaded_.extract(&image);
  if (!loaded) return;
  device_.unload(*loaded.mapped().module);
  if (--image.contexts != 0) return;
  // All contexts share the managed variables, which so get their first values again at the next load.
  for (const Image::ManagedVariable& variable : image.managed) {
    if (image.find_variable(variable.unit, variable.name))
      device_.free(reinterpret_cast<sim::Address>(variable.storage));
  }
}

void Modules::reload() {
  std::vector<Image*> images;
  images.reserve(loaded_.size());
  for (const auto& [image, loaded] : loaded_) images.push_back(image);
  for (Image* image : images) {
    unload(*image);
    if (!image->managed.empty()) load(*image);
  }
}

Kernel& Modules::kernel(const Symbol& symbol) {
  Image& image = *symbol.unit.image;
  load(image);
  const std::optional<std::uint32_t> index = image.find_function(symbol.unit.index, symbol.name);
  if (!index) refuse_machine_code(fmt::format("for kernel `{}`, `{}`", isa::function_name(symbol.name), image.name));
  return kernel(image, *index);
}

Kernel& Modules::kernel(Image& image, std::uint32_t index) {
  Loaded& loaded = loaded_.at(&image);
  const auto [known, is_new] = loaded.kernels.try_emplace(index);
  if (!is_new) return known->second;
  const isa::Module& module = *image.module;
  const isa::CallGraph graph(module, index);
  const std::uint64_t shared = sim::static_shared_bytes(module, index);
  constexpr std::uint64_t allowed = sim::hardware::default_shared_bytes_per_block;
  return known->second = {.image = &image,
                          .module = loaded.module,
                          .index = index,
                          .parameters = sim::lay_out_parameters(module, index),
                          .static_shared_bytes = shared,
                          .dynamic_shared_limit = allowed - std::min(shared, allowed),
                          .uses_heap = calls(module, graph, "malloc"),
                          .prints = calls(module, graph, "vprintf"),
                          .may_poll = sim::may_poll(module, index)};
}

std::optional<DeviceVariable> Modules::variable(const Symbol& symbol) {
  Image& image = *symbol.unit.image;
  const sim::LoadedModule& module = load(image);
  const std::optional<std::uint32_t> index = image.find_variable(symbol.unit.index, symbol.name);
  if (!index) return std::nullopt;
  const isa::Variable& declared = image.module->variables[*index];
  if (declared.is_extern || (declared.space != isa::Space::global && declared.space != isa::Space::constant))
    return std::nullopt;
  return DeviceVariable{device_.address_of(module, *index), declared.size};
}

}  // namespace warpsim::host
