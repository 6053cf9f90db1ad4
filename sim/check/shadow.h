#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <vector>

#include "sim/block/launch_context.h"
#include "sim/memory/pages.h"

// What the race checker remembers of memory.
namespace warpsim::sim {

/// One thread's access. From the top: time, block, thread, the user's call, site, two flags and four bits for the bytes
/// of a word. The fields are as wide as the launch needs, and time has the rest.
using Stamp = std::uint64_t;

class StampLayout {
 public:
  static constexpr Stamp bytes = 0xf, writes = 0x10, is_list = 0x20;

  explicit StampLayout(const LaunchContext& context);

  /// Without thread and bytes.
  Stamp stamp(std::uint64_t time, std::uint64_t block, std::uint32_t user_call, const Step& step) const {
    return time << time_shift_ | block << block_shift_ | (user_call & call_mask_) << call_shift_ |
           Stamp{step.site} << site_shift | (step.access.writes() ? writes : 0);
  }
  Stamp by_thread(unsigned thread) const { return Stamp{thread} << thread_shift_; }

  std::uint64_t time(Stamp stamp) const { return stamp >> time_shift_; }
  std::uint64_t block(Stamp stamp) const { return (stamp & block_bits_) >> block_shift_; }
  bool same_block(Stamp a, Stamp b) const { return ((a ^ b) & block_bits_) == 0; }
  unsigned thread(Stamp stamp) const { return (stamp & thread_bits_) >> thread_shift_; }
  std::uint32_t user_call(Stamp stamp) const { return field(stamp, call_shift_, thread_shift_); }
  std::uint32_t site(Stamp stamp) const { return field(stamp, site_shift, call_shift_); }

  /// The bits that say which thread of the grid it was, and those that say what it did.
  Stamp who() const { return block_bits_ | thread_bits_ | is_list; }
  Stamp what() const { return (Stamp{1} << thread_shift_) - 1; }
  std::uint64_t last_time() const { return ~Stamp{0} >> time_shift_; }
  std::uint64_t block_id(std::uint64_t index) const { return field(index, 0, time_shift_ - block_shift_); }

 private:
  static constexpr unsigned site_shift = 6;
  static std::uint64_t field(Stamp stamp, unsigned from, unsigned to) {
    return (stamp & ((Stamp{1} << to) - 1)) >> from;
  }

  unsigned call_shift_, thread_shift_, block_shift_, time_shift_;
  Stamp call_mask_, thread_bits_, block_bits_;
};

/// Lanes of one warp that made the same access. The stamp names the warp's first thread.
struct Visit {
  Stamp stamp;
  LaneMask lanes;
};

/// The accesses to one word that may still race: up to two, or `is_list` and the address of a vector of visits.
struct Cell {
  Stamp first, second;
};

/// 128 bytes of memory. While consecutive threads touch consecutive elements, a few runs describe it and it has no
/// cells. A run's stamp names the thread of its first element, and holds the logarithm of the element's size as its
/// bytes.
struct alignas(64) Line {
  static constexpr unsigned bytes = 128, words = bytes / 4, most_runs = 6;
  static constexpr std::uint8_t has_cells = 0xff;

  std::array<Stamp, most_runs> stamps;
  std::array<std::uint8_t, most_runs> begins, ends;
  std::uint8_t runs;
  std::uint8_t locked;

  void lock() {
    while (std::atomic_ref(locked).exchange(1, std::memory_order_acquire) != 0) wait();
  }
  void unlock() { std::atomic_ref(locked).store(0, std::memory_order_release); }
  void wait();
};

/// The lines and cells of some memory. Untouched ones cost nothing.
class Shadow {
 public:
  /// Neighbouring lines share a lock, so that a block's consecutive access takes few.
  static constexpr unsigned locked_lines = 8, locked_bytes = locked_lines * Line::bytes;

  explicit Shadow(std::uint64_t size)
      : lines_(line_count(size) * sizeof(Line)),
        cells_(line_count(size) * Line::words * sizeof(Cell), Pages::Use::sparse) {}

  Line& line(std::uint64_t index) const { return lines_.data<Line>()[index]; }
  Line& lock_of(std::uint64_t index) const { return line(index - index % locked_lines); }
  Cell& cell(std::uint64_t word) const { return cells_.data<Cell>()[word]; }

 private:
  static std::uint64_t line_count(std::uint64_t size) { return (size + Line::bytes - 1) / Line::bytes; }

  Pages lines_, cells_;
};

}  // namespace warpsim::sim
