#pragma once

#include <atomic>
#include <deque>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "sim/memory/address.h"
#include "sim/memory/definedness.h"
#include "sim/memory/region.h"

namespace warpsim::sim {

struct Allocation {
  enum class Owner : std::uint8_t { host, device_heap, module, mapped };

  Allocation(Address base, std::uint64_t size, std::string name, unsigned element_bytes, Owner made_by);

  /// Of the device heap: which resident block has touched it. A block calls this before it looks at `freed`.
  void note_user(std::uint64_t id) {
    std::uint64_t known = user;
    if (known == id || known == several_users) return;
    if (known != 0 || !user.compare_exchange_strong(known, id)) user = several_users;
  }
  /// Gives back the host's memory, once it has been freed and nothing is in the middle of an access.
  void release();

  static constexpr std::uint64_t several_users = ~std::uint64_t{0};

  std::string label;
  Region region;
  Owner owner;
  std::atomic<bool> freed = false;
  bool is_suspended = false;  ///< It counts as freed, but its window is not for reuse.
  bool is_hidden = false;     ///< From the running launch.
  std::atomic<std::uint64_t> user = 0;
  Pages storage;
  Definedness definedness;
};

struct MemorySnapshot;

/// The allocations of a device. Kernels may find, allocate and free from several threads at once.
class GlobalMemory {
 public:
  GlobalMemory();

  /// Throws std::bad_alloc.
  Allocation& allocate(std::uint64_t size, std::string label, unsigned element_bytes, Allocation::Owner owner);
  Allocation& map_host(void* bytes, std::uint64_t size, std::string label);
  /// The bytes stay until release_freed, since another CPU thread may be in the middle of a faulty access.
  void free(Allocation& allocation);
  void release_freed();
  void suspend(Allocation& allocation);
  void resume(Allocation& allocation);
  /// While it is hidden, `find` does not find it.
  void set_hidden(Allocation& allocation, bool is_hidden);

  /// The allocation, live or freed, in whose window `at` lies.
  Allocation* find(Address at) const {
    if (at < address::first_global - limits::allocation_bytes / 2) return find_mapped(at);
    const std::uint64_t window =
        (at - address::first_global + limits::allocation_bytes / 2) >> address::global_window_bits;
    return window < most_windows ? windows_.data<std::atomic<Allocation*>>()[window].load(std::memory_order_acquire)
                                 : nullptr;
  }

  /// Device-side malloc and free. The first gives 0 when the heap is full; the second, false for a foreign address.
  Address heap_allocate(std::uint64_t size);
  bool heap_free(Address base);
  void set_heap_limit(std::uint64_t bytes) { heap_limit_ = bytes; }
  void clear_heap();

  /// After a launch that tracked initialisation: notices allocations that are now wholly defined, and so quicker to
  /// check. It looks at those that `likely` points into and at a few others in turn, so its cost does not grow.
  void settle_definedness(std::span<const Address> likely);
  /// After a launch that did not, and so may have written anything.
  void define_everything();
  /// An allocation that was wholly defined may be so no longer.
  void note_undefined() { maybe_undefined_ = std::numeric_limits<std::size_t>::max() / 2; }

  std::shared_ptr<const MemorySnapshot> snapshot() const;
  void restore(const MemorySnapshot& snapshot);

 private:
  static constexpr std::uint64_t most_windows = std::uint64_t{1} << 23;
  /// A freed allocation is remembered, and its addresses stay unused, until this many others have been freed.
  static constexpr std::size_t quarantine = std::size_t{1} << 18;

  Allocation* find_mapped(Address at) const;

  Pages windows_;
  std::vector<std::unique_ptr<Allocation>> allocations_;  // By window.
  std::map<Address, std::unique_ptr<Allocation>> mapped_;
  std::deque<std::uint32_t> maybe_live_;  // Windows. The freed ones are dropped as their turn comes.
  std::size_t maybe_undefined_ = 0;       // How many at the end of that list may have undefined bits.
  std::deque<Allocation*> freed_;
  std::vector<Allocation*> unreleased_;
  std::uint64_t heap_limit_ = std::uint64_t{8} << 20, heap_used_ = 0;
  std::recursive_mutex mutex_;
};

}  // namespace warpsim::sim
