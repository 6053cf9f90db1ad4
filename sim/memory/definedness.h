#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>

#include "sim/memory/pages.h"

namespace warpsim::sim {

/// Which bits of some memory have been written: a set bit is a defined one. Wholly defined memory needs no look-up,
/// and memory that starts so has no shadow until something undefined is stored.
class Definedness {
 public:
  static constexpr std::byte all_bits{0xff};

  explicit Definedness(std::uint64_t size, Pages::Use use = Pages::Use::dense)
      : size_(size), use_(use), complete_(size == 0) {}

  bool complete() const { return complete_.load(std::memory_order_acquire); }
  /// The shadow, for marking bytes as defined. Only while not complete.
  std::byte* bits() { return has_shadow_.load(std::memory_order_acquire) ? shadow_.data() : create_shadow(); }
  /// The shadow, for storing anything.
  std::byte* bits_to_undefine();

  // The rest is for one thread at a time.
  void define(std::uint64_t offset, std::uint64_t count);
  void define_all() { complete_.store(true, std::memory_order_release); }
  void undefine_all();
  /// Gives up the shadow of memory that has been freed.
  void release();
  /// Notices if every bit has been defined. Takes time in proportion to the progress since the last call.
  void update_complete();

 private:
  std::byte* create_shadow();

  std::uint64_t size_;
  Pages::Use use_;
  std::atomic<std::uint64_t> defined_prefix_ = 0;
  std::atomic<bool> complete_, has_shadow_ = false;
  Pages shadow_;
  std::mutex mutex_;
};

}  // namespace warpsim::sim
