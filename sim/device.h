#pragma once

#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "isa/module.h"
#include "sim/device_request.h"
#include "sim/finding.h"
#include "sim/hardware.h"
#include "sim/launch.h"
#include "sim/stats.h"
#include "sim/touch.h"

namespace warpsim::sim {

class GlobalMemory;
struct MemorySnapshot;

/// The host named bytes that lie in no single live allocation.
class AddressError : public std::out_of_range {
  using std::out_of_range::out_of_range;
};

struct AllocationInfo {
  Address base = 0;
  std::uint64_t size = 0;
  std::string label;
  bool freed = false;
  bool is_on_heap = false;  ///< A kernel's malloc has made it.
};

struct LaunchResult {
  enum class End : std::uint8_t { finished, stopped_by_finding, interrupted };

  End end = End::finished;
  std::vector<Finding> findings;  ///< Merged and sorted.
  Stats stats;
  std::vector<WarpState> running_warps;   ///< When interrupted.
  std::vector<DeviceRequest> requests{};  ///< By block, and in each block in the order of the calls.
  std::vector<Touch> touches{};           ///< With Launch::wants_touches: every use of global and constant memory.
};

/// A simulated GPU. One thread may use it at a time. Device addresses are never valid host addresses,
/// and the same sequence of calls gives the same addresses.
class Device {
 public:
  Device();
  explicit Device(Hardware model);
  ~Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  const Hardware& hardware() const { return hardware_; }
  void set_hardware(Hardware model) { hardware_ = std::move(model); }

  /// Uninitialised, as cudaMalloc leaves it. `element_bytes` is for findings; 0 if unknown. Throws std::bad_alloc.
  Address allocate(std::uint64_t size, std::string label, unsigned element_bytes = 0);
  /// Lets kernels reach the caller's memory at its own address. It counts as initialised.
  Address map_host(void* bytes, std::uint64_t size, std::string label);
  /// Frees an allocation or ends a mapping. Throws AddressError unless `base` starts a live one.
  void free(Address base);
  /// Makes an allocation count as freed, but keeps its addresses for `resume`, which gives it fresh bytes.
  void suspend(Address base);
  void resume(Address base);
  /// The allocation that holds `address`, or that it has just run past.
  std::optional<AllocationInfo> find(Address address) const;
  /// How much device-side malloc may hand out.
  void set_heap_limit(std::uint64_t bytes);
  /// Frees all that it has handed out.
  void clear_heap();

  // Each throws AddressError, and carries initialisation along.
  void write(Address to, std::span<const std::byte> bytes);
  void copy(Address to, Address from, std::uint64_t size);
  void fill(Address to, std::byte value, std::uint64_t size);
  /// Marks the bytes as initialised and lets the caller produce them in place.
  std::span<std::byte> writable(Address to, std::uint64_t size);
  std::span<const std::byte> read(Address from, std::uint64_t size) const;
  /// For each of the bytes, which of its bits are initialised. Empty if the whole allocation is.
  std::span<const std::byte> defined_bits(Address from, std::uint64_t size) const;
  /// Marks the bytes as uninitialised, unless they are the host's.
  void undefine(Address to, std::uint64_t size);

  /// Allocates and initialises the module's variables. Kernels are decoded when first launched.
  LoadedModule& load(std::shared_ptr<const isa::Module> module);
  /// Frees its variables, apart from those that were bound, and its decoded kernels.
  void unload(LoadedModule& module);
  /// Where a `.global` or `.const` variable lives; `variable` is into Module::variables.
  Address address_of(const LoadedModule& module, std::uint32_t variable) const;
  /// Moves a `.global` variable to the caller's memory, with its contents, as `__managed__` needs. If that memory
  /// is mapped already, the variable shares it as it is.
  void bind_variable(LoadedModule& module, std::uint32_t variable, void* host_bytes);

  /// A copy of all memory, for running a launch again. The host must not allocate, free or load before it is restored.
  std::shared_ptr<const MemorySnapshot> snapshot() const;
  void restore(const MemorySnapshot& snapshot);

  /// Runs a kernel. Throws isa::InputError if the launch is invalid or needs what is unsupported.
  LaunchResult launch(const Launch& launch, const Options& options);

 private:
  Hardware hardware_;
  std::unique_ptr<GlobalMemory> memory_;
  std::vector<std::unique_ptr<LoadedModule>> modules_;
};

/// Throws isa::InputError for a grid or a block that CUDA or the kernel does not allow, as Device::launch would.
void check_shape(const Launch& launch);

/// The bytes of `.shared` variables that a kernel and the functions that it may call declare, with the padding
/// that aligns its dynamic shared memory.
std::uint64_t static_shared_bytes(const isa::Module& module, std::uint32_t kernel);

/// Whether the kernel, or a function that it may call, has both a loop and a volatile or atomic read.
bool may_poll(const isa::Module& module, std::uint32_t kernel);

/// Whether the simulator supplies a function of this name, such as `vprintf`, so that no module need define it.
bool supplies(std::string_view function);

/// Whether the kernel, or a function that it may call, asks for the workspace of grid-wide synchronisation. Where no
/// host code says how to launch it, such a kernel needs Launch::cooperative.
bool uses_grid_workspace(const isa::Module& module, std::uint32_t kernel);

}  // namespace warpsim::sim
