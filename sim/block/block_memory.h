#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "sim/block/launch_context.h"
#include "sim/ir/address_pattern.h"

namespace warpsim::sim {

class Cluster;

/// A place in a region. The offset may lie outside it.
struct Located {
  const Region* region = nullptr;
  std::uint64_t offset = 0;
};

/// A block's shared and local memory, and its view of the other spaces.
class BlockMemory {
 public:
  BlockMemory(LaunchContext& context, const Cluster& cluster, unsigned rank);

  /// Zeroes the block's own memory, so that what a faulty kernel reads does not depend on the block before.
  void reset();

  /// The region in whose window an address of `space` lies, if any.
  Located locate(isa::Space space, Address at) {
    if (space == isa::Space::generic) {
      space = address::space_of(at);
      at -= address::generic_base(space);
    } else if (space == isa::Space::shared) {
      at = static_cast<std::uint32_t>(at);
    }
    if (space == isa::Space::global) {
      Allocation* allocation = context_.memory.find(at);
      if (allocation == nullptr) return {};
      if (allocation->owner == Allocation::Owner::device_heap) [[unlikely]]
        note_use(*allocation);
      return {&allocation->region, at - allocation->region.base};
    }
    if (space != isa::Space::shared) return locate_other(space, at);
    const std::uint64_t window = address::window_of(at);
    return window < shared_windows_ ? Located{&shared_[window], at - address::of_window(window)} : locate_packed(at);
  }

  void note_use(Allocation& on_device_heap) const { on_device_heap.note_user(id_); }
  /// Whether no other resident block, of this launch or an earlier one, has used this part of the device heap.
  bool is_only_user(const Allocation& allocation) const { return allocation.user == id_; }

  AddressPattern& pattern(std::uint32_t index) { return patterns_[index]; }
  /// For an access that its own pattern does not serve.
  AddressPattern& spare_pattern() { return patterns_.back(); }
  std::uintptr_t& last_host_address(std::uint32_t site) { return last_host_addresses_[site]; }
  const std::vector<Region>& shared() const { return shared_; }
  std::uint64_t shared_bytes() const { return shared_bytes_; }
  /// What recursion has taken of each thread's local memory.
  std::uint64_t recursive_bytes() const { return recursive_bytes_; }
  /// Whether a local address was refused because the thread's local memory is used up.
  bool local_is_full() const { return local_is_full_; }

 private:
  struct LocalVariable {
    Region region;
    Pages storage;
  };

  Located locate_packed(Address at) const;
  Located locate_other(isa::Space space, Address at);
  const Region* local(std::uint64_t window, std::uint64_t activation);

  LaunchContext& context_;
  const Cluster& cluster_;
  const std::uint64_t shared_windows_;  // None if the shared variables are packed.
  const std::uint64_t id_;
  Region parameters_;
  std::vector<Region> shared_;
  std::vector<std::uintptr_t> last_host_addresses_;
  std::vector<AddressPattern> patterns_;
  Pages pattern_storage_, shared_storage_;
  std::uint64_t shared_bytes_ = 0;
  std::deque<LocalVariable> locals_;                       // Made when first touched.
  std::vector<std::vector<const Region*>> local_windows_;  // By window and activation.
  std::uint64_t recursive_bytes_ = 0;
  bool local_is_full_ = false;
};

MemoryPlace place_in(const Region& region, std::uint64_t offset, unsigned access_bytes, unsigned element_bytes);

}  // namespace warpsim::sim
