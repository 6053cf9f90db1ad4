#include "frontend/host/registry.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "frontend/host/failure.h"
#include "frontend/host/fat_binary.h"
#include "frontend/host/memory.h"
#include "frontend/support/text.h"
#include "isa/symbols/names.h"
#include "sim/hardware.h"

namespace warpsim::host {
namespace {

struct Wrapper {
  std::uint32_t magic, version;
  const char* binary;
  const char* const* relocatable_units;  ///< In version 2, which -rdc makes. The list ends with null.
};

[[noreturn]] void refuse_machine_code(std::string_view lacking) {
  throw isa::InputError(fmt::format("`{}` holds no PTX{}, only machine code", program_invocation_short_name, lacking),
                        "build it with `nvcc -arch=sm_80`, or add `-gencode arch=compute_80,code=compute_80`;\n"
                        "with CMake, set CMAKE_CUDA_ARCHITECTURES to 80");
}

std::string ptx_of(const char* unit) {
  const std::optional<std::string_view> container = fat_binary::at(unit);
  return container ? fat_binary::extract_ptx(*container).value_or("") : unit;
}

void parse(Image& image) {
  std::vector<std::string> texts;
  std::ranges::transform(image.units, std::back_inserter(texts), ptx_of);
  // Of nvcc's relocatable units, some are libraries that have machine code alone. Their order does not matter.
  std::erase(texts, "");
  if (texts.empty()) refuse_machine_code("");
  isa::LinkedModule linked = isa::link_ptx(texts, fmt::format("{}.ptx", program_invocation_short_name));
  image.module = std::make_shared<const isa::Module>(std::move(linked.module));
  image.symbols = std::move(linked.units);
  image.sources.add(*image.module);
}

/// A unit's own symbol comes first, since files may each have a static one of the same name.
std::optional<std::uint32_t> find_symbol(const Image& image, std::size_t unit, const std::string& name,
                                         decltype(isa::UnitSymbols::functions) isa::UnitSymbols::*table) {
  for (std::size_t i = 0; i < image.symbols.size(); ++i) {
    const auto& names = image.symbols[(unit + i) % image.symbols.size()].*table;
    if (const auto at = names.find(name); at != names.end()) return at->second;
  }
  return std::nullopt;
}

void bind(Image& image, const Image::ManagedVariable& variable, sim::Device& device) {
  const auto index = find_symbol(image, variable.unit, variable.name, &isa::UnitSymbols::variables);
  if (index) device.bind_variable(*image.loaded, *index, variable.storage);
}

}  // namespace

unsigned Kernel::largest_block() const {
  const auto& bound = function().required_block ? function().required_block : function().largest_block;
  if (!bound) return sim::hardware::threads_per_block;
  return std::min<std::uint64_t>(sim::Dim3{(*bound)[0], (*bound)[1], (*bound)[2]}.volume(),
                                 sim::hardware::threads_per_block);
}

UnitHandle& Registry::add_binary(const void* wrapper) {
  const auto& [magic, version, binary, relocatable_units] = *static_cast<const Wrapper*>(wrapper);
  if (!fat_binary::at(binary)) {
    if (open_text_image_ == nullptr || open_text_image_->module) open_text_image_ = &images_.emplace_back();
    open_text_image_->units.push_back(binary);
    return handles_.emplace_back(UnitHandle{open_text_image_, open_text_image_->units.size() - 1});
  }
  Image& image = images_.emplace_back();
  if (version == 2) {
    for (const char* const* unit = relocatable_units; *unit != nullptr; ++unit) image.units.push_back(*unit);
  } else {
    image.units.push_back(binary);
  }
  return handles_.emplace_back(UnitHandle{&image, 0});
}

void Registry::add_kernel(UnitHandle& unit, const void* stub, const char* name) {
  kernel_names_.insert_or_assign(stub, Symbol{unit, name});
  // A library that was unloaded may have had this address.
  kernels_.erase(stub);
}

void Registry::add_variable(UnitHandle& unit, void* shadow, const char* name, sim::Device& device) {
  variable_names_.insert_or_assign(shadow, Symbol{unit, name});
  if (address_of(shadow) - address_of(managed_section_.data()) >= managed_section_.size()) return;
  // Nothing will announce the host's first use of it.
  load(*unit.image, device);
  bind(*unit.image, unit.image->managed.emplace_back(Image::ManagedVariable{unit.unit, name, shadow}), device);
}

void* Registry::add_managed_variable(UnitHandle& unit, const char* name, std::size_t bytes) {
  // It lives as long as the program.
  void* const storage = operator new (bytes, std::align_val_t{256});
  std::memset(storage, 0, bytes);
  unit.image->managed.push_back({unit.unit, name, storage});
  variable_names_.insert_or_assign(storage, Symbol{unit, name});
  return storage;
}

Kernel& Registry::kernel(const void* stub, sim::Device& device) {
  if (const auto known = kernels_.find(stub); known != kernels_.end()) return known->second;
  const auto registered = kernel_names_.find(stub);
  require(registered != kernel_names_.end(), "that function is no kernel", Error::invalid_handle);
  const auto& [unit, name] = registered->second;
  load(*unit.image, device);
  const std::optional<std::uint32_t> index = find_symbol(*unit.image, unit.unit, name, &isa::UnitSymbols::functions);
  if (!index) refuse_machine_code(fmt::format(" for kernel `{}`", isa::function_name(name)));
  const std::uint64_t shared = sim::static_shared_bytes(*unit.image->module, *index);
  constexpr std::uint64_t allowed = sim::hardware::default_shared_bytes_per_block;
  return kernels_[stub] = {unit.image, *index, shared, allowed - std::min(shared, allowed)};
}

DeviceVariable Registry::variable(const void* shadow, sim::Device& device) {
  const auto registered = variable_names_.find(shadow);
  require(registered != variable_names_.end(),
          "that is no __device__ or __constant__ variable; pass the variable itself, not its address or name",
          Error::invalid_symbol);
  const auto& [unit, name] = registered->second;
  load(*unit.image, device);
  const std::optional<std::uint32_t> index = find_symbol(*unit.image, unit.unit, name, &isa::UnitSymbols::variables);
  if (!index) throw CallFailure{Error::invalid_symbol, fmt::format("the device code has no variable `{}`", name)};
  return {device.address_of(*unit.image->loaded, *index), unit.image->module->variables[*index].size};
}

void Registry::load(Image& image, sim::Device& device) {
  if (image.loaded != nullptr) return;
  if (!image.module) parse(image);
  image.loaded = &device.load(image.module);
  for (const Image::ManagedVariable& variable : image.managed) bind(image, variable, device);
}

void Registry::reload(sim::Device& device) {
  kernels_.clear();
  for (Image& image : images_) {
    const bool was_loaded = std::exchange(image.loaded, nullptr) != nullptr;
    if (was_loaded && !image.managed.empty()) load(image, device);
  }
}

}  // namespace warpsim::host
