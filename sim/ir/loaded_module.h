#pragma once

#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "isa/module.h"
#include "sim/ir/program.h"
#include "sim/memory/global_memory.h"

namespace warpsim::sim {

/// Literal decoding keeps every instruction and register as written, for observers.
enum class Decoding : std::uint8_t { optimised, literal };

/// A module whose variables are in a device's memory, with the kernels decoded so far.
class LoadedModule {
 public:
  LoadedModule(std::shared_ptr<const isa::Module> module, GlobalMemory& memory);
  ~LoadedModule();

  const isa::Module& module() const { return *module_; }
  /// Of a `.global` or `.const` variable; null for any other, and for one that another module would have to define.
  Allocation* allocation_of(std::uint32_t variable) const { return allocations_[variable]; }
  /// Its address in its own space.
  Address address_of(std::uint32_t variable) const { return addresses_[variable]; }
  /// By window, after that of the parameters.
  const std::vector<Region>& constants() const { return constants_; }
  void bind_variable(std::uint32_t variable, Allocation& allocation);

  /// Where one decoding of a kernel is kept. It is null until the decoder has made it.
  std::unique_ptr<Program>& program(std::uint32_t kernel, unsigned chunks, Decoding decoding) {
    return programs_[{kernel, chunks, decoding}];
  }

 private:
  void relocate(std::uint32_t variable);

  std::shared_ptr<const isa::Module> module_;
  std::vector<Allocation*> allocations_;
  std::vector<Address> addresses_;
  std::vector<Region> constants_;
  std::map<std::tuple<std::uint32_t, unsigned, Decoding>, std::unique_ptr<Program>> programs_;
};

/// The element size that a declaration gives away: compilers declare most arrays as bytes.
unsigned element_bytes_of(const isa::Variable& variable);

}  // namespace warpsim::sim
