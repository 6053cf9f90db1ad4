#pragma once

#include <map>
#include <memory>
#include <set>

#include "frontend/host/base/host_pages.h"
#include "frontend/host/memory/allocation_names.h"
#include "frontend/host/memory/layout.h"
#include "frontend/host/memory/pool.h"
#include "sim/device.h"

namespace warpsim::host {

enum class MemoryKind : std::uint8_t { pageable, device, managed, pinned, registered };

/// What the program has asked for in one call.
struct Block {
  MemoryKind kind;
  std::size_t bytes;
  const char* function;  ///< Messages say that the memory is from this.
  const Context* owner = nullptr;
  int device = 0;
  unsigned flags = 0;  ///< As the program gave them.
  std::shared_ptr<Pool> pool{};
  /// Of virtual memory, which is unmapped instead of being freed: the devices that may reach it.
  std::optional<DeviceSet> access{};
  /// A graph's memory keeps its addresses when it is freed, and is dormant until the graph allocates it again.
  bool is_graphs = false, is_dormant = false;

  // Memory sets these.
  sim::Address start = 0;
  std::uint64_t number = 0;
};

/// The memory that the program has asked for, on all devices. A call that CUDA would refuse throws CallFailure.
class Memory {
 public:
  Memory(sim::Device& device, CallSites& sites) : device_(device), names_(sites) {}

  /// Null for no bytes.
  void* allocate(Block block);
  /// Lets kernels reach bytes that the caller keeps.
  void adopt(void* start, Block block);
  /// Ends that.
  void abandon(const void* start);
  /// `kind` is that of the call: cudaFree, which is `device`, takes managed memory too.
  void free(MemoryKind kind, void* start);
  void free_all_of(const Context& owner);
  std::uint64_t used_bytes(int device) const { return used_bytes_.at(device); }
  const std::map<sim::Address, Block>& blocks() const { return blocks_; }
  /// Those that the host can read and write too: pinned, registered and managed ones.
  const std::set<sim::Address>& host_blocks() const { return host_blocks_; }
  /// Pools give back what they hold beyond their thresholds, as they do whenever the host waits.
  void trim_pools();

  /// Makes a graph's dormant memory usable.
  void wake(const void* start);
  /// Its graph has gone, so it is like any other allocation.
  void disown(const void* start);

  /// The block that holds the byte, if any.
  const Block* block_at(const void* pointer) const;
  /// Of the bytes at `pointer`, which must lie in one allocation unless they are pageable.
  MemoryKind kind_of(const void* pointer, std::size_t bytes);
  /// Whether kernels can reach the byte.
  bool is_reachable(const void* pointer) const;
  /// The starts of the blocks that a kernel on `device` cannot reach, with peer access to `peers`.
  std::vector<sim::Address> out_of_reach(int device, DeviceSet peers) const;

  /// These throw if the work would, except that a graph's memory may be dormant.
  void check(const Copy& copy);
  void check(const Fill& fill);
  void copy(Layout to, Layout from, Extent extent, Direction direction);
  void fill(const Fill& fill);

  // For a library's operands, which may be any bytes that kernels reach. These are as those of sim::Device.
  std::span<const std::byte> read(const void* from, std::size_t bytes) const;
  std::span<std::byte> writable(const void* to, std::size_t bytes);
  std::span<const std::byte> defined_bits(const void* from, std::size_t bytes) const {
    return device_.defined_bits(address_of(from), bytes);
  }
  void undefine(const void* to, std::size_t bytes) { device_.undefine(address_of(to), bytes); }

  /// The label of the allocation that an address lies in or near; empty if there is none.
  std::string label_at(sim::Address address) const;
  /// From the label that findings have for it.
  Provenance provenance_of(const std::string& label) { return names_.provenance_of(label); }
  const CallStack& stack_of(const std::string& label) const { return names_.stack_of(label); }
  /// Labels later allocations with their variables' names, for traces and the debugger. It slows each new call site.
  void name_eagerly(bool wanted) { names_.name_eagerly(wanted); }

  /// If set, it hears of each range that a copy, a fill or a library reads or writes.
  std::function<void(const void* start, std::size_t bytes, bool writes)> on_use;
  /// It hears of each block that is about to go, or to become dormant.
  std::function<void(const Block&)> on_release;

 private:
  void note_use(const void* start, std::size_t bytes, bool writes) const {
    if (on_use) on_use(start, bytes, writes);
  }

  std::string new_label(const char* function);
  void keep(sim::Address start, Block block);
  void release(Block& block);
  void erase(Block& block);
  [[noreturn]] void refuse_free(MemoryKind kind, const void* pointer);
  MemoryKind kind_of(Layout layout, Extent extent);

  sim::Device& device_;
  AllocationNames names_;
  std::map<sim::Address, Block> blocks_;
  std::map<sim::Address, HostPages> host_storage_;
  std::set<sim::Address> host_blocks_;
  std::array<std::uint64_t, most_devices> used_bytes_{};
  std::set<std::shared_ptr<Pool>> pools_with_slack_;
  std::uint64_t blocks_made_ = 0;
};

/// Below this lie the host's own addresses.
constexpr sim::Address first_device_address = sim::Address{1} << 48;

}  // namespace warpsim::host
