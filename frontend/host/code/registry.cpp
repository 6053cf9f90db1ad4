#include "frontend/host/code/registry.h"

#include <cerrno>

#include "frontend/host/base/python.h"
#include "frontend/host/code/fat_binary.h"

namespace warpsim::host {
namespace {

struct Wrapper {
  std::uint32_t magic, version;
  const char* binary;
  const char* const* relocatable_units;  ///< In version 2, which -rdc makes. The list ends with null.
};

}  // namespace

Unit& Registry::add_binary(const void* wrapper) {
  const auto& [magic, version, binary, relocatable_units] = *static_cast<const Wrapper*>(wrapper);
  if (!fat_binary::at(binary)) {
    if (open_text_image_ == nullptr || open_text_image_->module)
      open_text_image_ = &add_image({.name = program_invocation_short_name, .is_shared = true});
    open_text_image_->units.push_back(binary);
    return units_.emplace_back(Unit{open_text_image_, open_text_image_->units.size() - 1});
  }
  Image& image = add_image({program_invocation_short_name});
  if (version == 2) {
    for (const char* const* unit = relocatable_units; *unit != nullptr; ++unit) image.units.push_back(*unit);
  } else {
    image.units.push_back(binary);
  }
  for (const char* const unit : image.units) {
    // The device need not suit a framework's own kernels, and its compilers would follow it there.
    if (python::is_frameworks_code(unit)) continue;
    if (const std::optional<unsigned> own = fat_binary::earliest_architecture(fat_binary::at(unit).value_or("")))
      earliest_architecture_ = std::min(*own, earliest_architecture_.value_or(*own));
  }
  return units_.emplace_back(Unit{&image});
}

void Registry::remove(const Image& image) {
  const auto is_its = [&](const auto& entry) { return entry.second.unit.image == &image; };
  std::erase_if(kernels_, is_its);
  std::erase_if(variables_, is_its);
  units_.remove_if([&](const Unit& unit) { return unit.image == &image; });
  if (open_text_image_ == &image) open_text_image_ = nullptr;
  images_.remove_if([&](const Image& other) { return &other == &image; });
}

bool Registry::add_variable(void* shadow, Symbol symbol) {
  const auto offset =
      reinterpret_cast<std::uintptr_t>(shadow) - reinterpret_cast<std::uintptr_t>(managed_section_.data());
  const bool is_managed = offset < managed_section_.size();
  has_managed_variables_ |= is_managed;
  if (is_managed) symbol.unit.image->managed.push_back({symbol.unit.index, symbol.name, shadow});
  variables_.insert_or_assign(shadow, std::move(symbol));
  return is_managed;
}

void* Registry::add_managed_variable(Symbol symbol, std::size_t bytes) {
  void* const storage = managed_storage_.emplace_back(bytes).start();
  symbol.unit.image->managed.push_back({symbol.unit.index, symbol.name, storage});
  variables_.insert_or_assign(storage, std::move(symbol));
  return storage;
}

const Symbol& Registry::kernel(const void* key) const {
  require(key != nullptr, "the kernel is null", Error::invalid_function);
  const auto at = kernels_.find(key);
  require(at != kernels_.end(), "that function is no kernel, or its module has been unloaded", Error::invalid_handle);
  return at->second;
}

const Symbol& Registry::variable(const void* shadow) const {
  const auto at = variables_.find(shadow);
  require(at != variables_.end(),
          "that is no __device__ or __constant__ variable; pass the variable itself, not its address or name",
          Error::invalid_symbol);
  return at->second;
}

}  // namespace warpsim::host
