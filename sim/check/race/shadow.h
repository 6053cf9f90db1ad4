#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <vector>

#include "sim/check/race/stamps.h"
#include "sim/memory/pages.h"

// What the race checker remembers of memory.
namespace warpsim::sim {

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
