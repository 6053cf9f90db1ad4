#pragma once

#include <functional>
#include <map>
#include <unordered_map>

#include "frontend/host/order/item.h"
#include "frontend/host/order/page_bytes.h"

namespace warpsim::host {

/// For each byte, the deeds that later work might still race with. A deed replaces those on the same bytes that it
/// follows, if whatever would race with them would race with it too. So the history grows with the bytes and not with
/// the work.
class History {
 public:
  using DeedPointer = std::shared_ptr<const Deed>;
  /// Gets an earlier deed, and the first byte in question.
  using Visit = std::function<void(const DeedPointer&, std::uint64_t offset)>;

  /// The deeds on these bytes that `clock` has not seen.
  void find_unordered(sim::Address allocation, const sim::ByteSet& bytes, const Clock& clock, const Visit& visit) const;
  void find_unordered(sim::Address allocation, std::uint64_t begin, std::uint64_t end, const Clock& clock,
                      const Visit& visit) const;

  /// `clock` is that of the deed's item.
  void add(sim::Address allocation, const sim::ByteSet& bytes, const DeedPointer& deed, const Clock& clock);
  /// The allocation is itself work of a stream, which every use must follow.
  void add_allocation(sim::Address allocation, DeedPointer deed) { allocations_[allocation] = {std::move(deed)}; }
  void forget(sim::Address allocation) { allocations_.erase(allocation); }
  /// All later work will have seen `settled`. What it has seen is dropped, now or in passing.
  void settle(const Clock& settled, bool has_seen_all);

 private:
  struct Mark {
    DeedPointer deed;
    PageBytes bytes;
  };
  struct Record {
    DeedPointer birth;
    std::map<std::uint64_t, std::vector<Mark>> pages{};
  };

  static void find_in(const std::vector<Mark>& marks, std::uint64_t page, const PageBytes& bytes, const Clock& clock,
                      const Visit& visit);

  std::unordered_map<sim::Address, Record> allocations_;
  Clock settled_;
};

}  // namespace warpsim::host
