#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "frontend/report/source_files.h"
#include "isa/symbols/link.h"
#include "sim/device.h"

namespace warpsim::host {

/// Device code that the program embeds, and that is linked together.
struct Image {
  struct ManagedVariable {
    std::size_t unit;
    std::string name;
    void* storage;
  };

  std::vector<const char*> units;  ///< Each is a fat binary, or the text of PTX.
  std::vector<ManagedVariable> managed;

  // Set when it is first needed.
  std::shared_ptr<const isa::Module> module;
  std::vector<isa::UnitSymbols> symbols;
  report::SourceFiles sources;
  sim::LoadedModule* loaded = nullptr;
};

/// What the compiler's start-up code names its file by.
struct UnitHandle {
  Image* image;
  std::size_t unit;
};

struct Kernel {
  Image* image = nullptr;
  std::uint32_t index = 0;  ///< Into Module::functions.
  std::uint64_t static_shared_bytes = 0, dynamic_shared_limit = 0;
  int shared_carveout = -1;

  const isa::Function& function() const { return image->module->functions[index]; }
  unsigned largest_block() const;
};

struct DeviceVariable {
  sim::Address address;
  std::uint64_t bytes;
};

/// The kernels and variables that the program has registered, by their addresses on the host.
/// Registering is cheap: an image is parsed and loaded when something in it is first used.
class Registry {
 public:
  UnitHandle& add_binary(const void* wrapper);
  void add_kernel(UnitHandle& unit, const void* stub, const char* name);
  void add_variable(UnitHandle& unit, void* shadow, const char* name, sim::Device& device);
  /// Returns where host and device will both find it, once its image is loaded.
  void* add_managed_variable(UnitHandle& unit, const char* name, std::size_t bytes);
  /// Variables whose shadows lie here are managed.
  void add_managed_section(std::span<char> section) { managed_section_ = section; }
  bool is_empty() const { return images_.empty(); }

  // These throw CallFailure for an unknown address, and isa::InputError for code that cannot be simulated.
  Kernel& kernel(const void* stub, sim::Device& device);
  DeviceVariable variable(const void* shadow, sim::Device& device);
  void load(Image& image, sim::Device& device);

  /// For a device that replaces the last.
  void reload(sim::Device& device);

 private:
  struct Symbol {
    UnitHandle unit;
    std::string name;
  };

  std::deque<Image> images_;
  std::deque<UnitHandle> handles_;
  Image* open_text_image_ = nullptr;  ///< clang's files share one image, so that they can call each other.
  std::map<const void*, Symbol> kernel_names_, variable_names_;
  std::map<const void*, Kernel> kernels_;
  std::span<char> managed_section_;
};

}  // namespace warpsim::host
