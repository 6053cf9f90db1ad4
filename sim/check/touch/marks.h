#pragma once

#include <optional>
#include <vector>

#include "sim/block/monitor.h"
#include "sim/memory/pages.h"
#include "sim/touch.h"

namespace warpsim::sim {

/// The bytes of one allocation that one worker has touched in one way.
class ByteMarks {
 public:
  explicit ByteMarks(std::uint64_t size)
      : size_(size), table_((size / PageBits::bytes + 1) * sizeof(void*), Pages::Use::sparse) {}

  void mark(std::uint64_t begin, std::uint64_t end) {
    if (end - begin >= 2 * PageBits::bytes) return insert(long_runs_, begin, end);
    for (std::uint64_t page = begin / PageBits::bytes; end > ++page * PageBits::bytes; begin = page * PageBits::bytes)
      bits_of(page - 1).insert(begin % PageBits::bytes, PageBits::bytes);
    bits_of(begin / PageBits::bytes).insert(begin % PageBits::bytes, (end - 1) % PageBits::bytes + 1);
  }
  /// Marks what the access's lanes in these chunks touch, one by one.
  void mark_lanes(const Access& access, SetBits<std::uint32_t> chunks);
  bool contains(std::uint64_t byte) { return bits_of(byte / PageBits::bytes).contains(byte % PageBits::bytes); }

  std::uint64_t size() const { return size_; }
  void move_to(ByteSet& set);

 private:
  PageBits& bits_of(std::uint64_t page) {
    PageBits* const bits = table_.data<PageBits*>()[page];
    return bits != nullptr ? *bits : add_page(page);
  }
  PageBits& add_page(std::uint64_t page);

  std::uint64_t size_;
  ByteSet long_runs_;  ///< Their whole pages need no bits.
  Pages table_;
  std::vector<std::pair<std::uint64_t, std::shared_ptr<PageBits>>> pages_;
};

/// A step mostly keeps its offsets and moves their origin on: each row of this block's tile starts where that row of
/// the last one ended. While it does so, only the origin is noted, and the rows are marked once, at their full length.
class Sweep {
 public:
  void add(const Access& access, ByteMarks& marks);
  /// Marks what is left, and forgets the offsets.
  void close(ByteMarks& marks);

 private:
  bool has_same_offsets(const Access& access) const;
  void start(const Access& access);
  void mark_rows(ByteMarks& marks);

  std::uint64_t scan_ = 0;
  ThreadSet threads_;
  /// Consecutive bytes, counted from the access's first byte. Empty until the offsets have come a second time.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> rows_;
  std::uint64_t shortest_row_ = 0;
  std::uint64_t first_ = 0, last_ = 0;  ///< The first bytes of the accesses that are not marked yet.
  /// The first bytes of some that are: blocks often read what others have read.
  std::optional<ByteMarks> marked_;
};

}  // namespace warpsim::sim
