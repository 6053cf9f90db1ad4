#pragma once

#include <cstdlib>
#include <map>
#include <memory>

#include "frontend/host/allocation_names.h"
#include "sim/device.h"

namespace warpsim::host {

inline sim::Address address_of(const void* pointer) { return reinterpret_cast<sim::Address>(pointer); }
inline void* pointer_to(sim::Address address) { return reinterpret_cast<void*>(address); }

enum class MemoryKind : std::uint8_t { pageable, device, managed, pinned, registered };

/// Where a copy is said to go. With `any`, the pointers tell.
enum class Direction : std::uint8_t { on_host, to_device, to_host, on_device, any };

/// Bytes in a row, rows in a layer, and layers.
struct Extent {
  std::size_t width = 0, height = 1, depth = 1;
};

/// Rows and layers of bytes.
struct Layout {
  const void* start = nullptr;
  std::size_t row_pitch = 0, layer_pitch = 0;
};

/// The memory that the program has asked for. A call that CUDA would refuse throws CallFailure.
class Memory {
 public:
  Memory(sim::Device& device, CallSites& sites) : device_(device), names_(sites) {}

  /// Null for no bytes. Messages say that the memory is from `function`.
  void* allocate(MemoryKind kind, std::size_t bytes, const char* function);
  void register_host(void* start, std::size_t bytes, const char* function);
  /// `kind` is that of the call: cudaFree, which is `device`, takes managed memory too.
  void free(MemoryKind kind, void* start);
  std::uint64_t used_bytes() const { return used_bytes_; }

  /// Of the bytes at `pointer`, which must lie in one allocation unless they are pageable.
  MemoryKind kind_of(const void* pointer, std::size_t bytes);
  /// Whether kernels can reach the byte.
  bool is_reachable(const void* pointer) const;

  void copy(Layout to, Layout from, Extent extent, Direction direction);
  void fill(Layout to, int value, Extent extent);

  /// The label of the allocation that an address lies in or near; empty if there is none.
  std::string label_at(sim::Address address) const;
  /// From the label that findings have for it.
  Provenance provenance_of(const std::string& label) { return names_.provenance_of(label); }
  /// Labels later allocations with their variables' names, for traces and the debugger. It slows each new call site.
  void name_eagerly(bool wanted) { names_.name_eagerly(wanted); }

 private:
  struct Block {
    MemoryKind kind;
    std::size_t bytes;
    const char* function;
    std::unique_ptr<void, decltype(&std::free)> storage{nullptr, std::free};
  };

  std::string new_label(const char* function);
  MemoryKind kind_of(Layout layout, Extent extent);

  sim::Device& device_;
  AllocationNames names_;
  std::map<sim::Address, Block> blocks_;
  std::uint64_t used_bytes_ = 0;
};

}  // namespace warpsim::host
