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
  /// In place of `is_list`: all the visits are atomics of one kind, which cannot race with another like them.
  static constexpr Stamp is_list_of_atomics = Stamps::is_list | 1;

  /// The same: the last write in the list is ordered after all the visits before it.
  static constexpr Stamp is_ordered_list = Stamps::is_list | 2;

  Stamp first, second;

  bool is_list() const { return (first & Stamps::is_list) != 0; }
  std::vector<Visit>& list() const { return *reinterpret_cast<std::vector<Visit>*>(second); }
};

/// The bytes of a line, a bit for each.
using LineBytes = unsigned __int128;

/// Consecutive threads' accesses to elements of a line that lie a fixed distance apart, as in an array of structs.
struct StridedRun {
  LineBytes bytes;  ///< Without those that later accesses have taken over.
  Stamp stamp;      ///< As a Line has it.
  std::uint8_t begin, stride;
};

/// 128 bytes of memory. While consecutive threads touch consecutive elements, a few runs describe it and it has no
/// cells. A run's stamp names the thread of its first element, and holds the logarithm of the element's size as its
/// bytes. Where those do not suffice, the room of its cells holds strided runs, and only then the cells themselves.
struct alignas(64) Line {
  static constexpr unsigned bytes = 128, words = bytes / 4, most_runs = 6;
  static constexpr unsigned most_strided_runs = words * sizeof(Cell) / sizeof(StridedRun);
  static constexpr std::uint8_t has_strided_runs = 0x80, has_cells = 0xff;

  std::array<Stamp, most_runs> stamps;
  std::array<std::uint8_t, most_runs> begins, ends;
  std::uint8_t runs;  ///< Their number; or `has_strided_runs` plus the number of those; or `has_cells`.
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
  StridedRun* strided_runs(std::uint64_t index) const {
    return cells_.data<StridedRun>() + index * Line::most_strided_runs;
  }
  Cell& cell(std::uint64_t word) const { return cells_.data<Cell>()[word]; }

 private:
  static std::uint64_t line_count(std::uint64_t size) { return (size + Line::bytes - 1) / Line::bytes; }

  Pages lines_, cells_;
};

}  // namespace warpsim::sim
