#pragma once

#include <map>

#include "frontend/host/code/registry.h"
#include "sim/device.h"
#include "sim/parameters.h"

namespace warpsim::host {

/// A kernel in one context.
struct Kernel {
  Image* image = nullptr;
  sim::LoadedModule* module = nullptr;
  std::uint32_t index = 0;  ///< Into Module::functions.
  sim::ParameterLayout parameters{};
  std::uint64_t static_shared_bytes = 0, dynamic_shared_limit = 0;
  bool uses_heap = false, prints = false, may_poll = false;
  int shared_carveout = -1;
  std::optional<unsigned> registers{};  ///< Of each thread, once ptxas has been asked; 0 if it does not tell.
  bool allows_large_clusters = false;

  const isa::Function& function() const { return image->module->functions[index]; }
  /// As the kernel's own bounds have it.
  unsigned largest_block() const;
};

struct DeviceVariable {
  sim::Address address;
  std::uint64_t bytes;
};

/// The images that one context has loaded, each with variables of its own. Whatever cannot be simulated throws
/// isa::InputError.
class Modules {
 public:
  /// With `is_exact`, PTX for a later architecture than the device's is refused, as a GPU refuses it.
  Modules(sim::Device& device, bool is_exact) : device_(device), is_exact_(is_exact) {}

  sim::LoadedModule& load(Image& image);
  void unload(Image& image);
  /// Unloads all, and loads those with managed variables afresh, since the host may use these at any time.
  void reload();
  /// For the image's last managed variable, which was registered after the image had been loaded.
  void bind_last_managed(Image& image) { bind(image, image.managed.back()); }

  Kernel& kernel(const Symbol& symbol);
  Kernel& kernel(Image& image, std::uint32_t index);
  std::optional<DeviceVariable> variable(const Symbol& symbol);

 private:
  struct Loaded {
    sim::LoadedModule* module;
    std::map<std::uint32_t, Kernel> kernels{};
  };

  void bind(Image& image, const Image::ManagedVariable& variable);

  sim::Device& device_;
  bool is_exact_;
  std::map<Image*, Loaded> loaded_;
};

}  // namespace warpsim::host
