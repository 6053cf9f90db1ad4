#include "frontend/host/order/history.h"

namespace warpsim::host {
namespace {

constexpr std::uint64_t page_bytes = sim::PageBits::bytes;

bool covers(const Deed& later, const Deed& earlier) {
  return (later.use.writes || !earlier.use.writes) && (earlier.use.is_strong || !later.use.is_strong) &&
         (later.item->kind == Item::Kind::device || earlier.item->kind != Item::Kind::device) &&
         (later.signal || !earlier.signal);
}

/// Whether one deed can stand for both, in the order and in a message. A loop of launches so leaves one mark.
bool are_alike(const Deed& one, const Deed& other) {
  const auto code_of = [](const Deed& deed) { return deed.site ? deed.site->code : isa::CodePoint(); };
  return one.item->epoch == other.item->epoch && one.use == other.use && code_of(one) == code_of(other) &&
         one.item->stack == other.item->stack && one.item->name == other.item->name;
}

}  // namespace

void History::find_in(const std::vector<Mark>& marks, std::uint64_t page, const PageBytes& bytes, const Clock& clock,
                      const Visit& visit) {
  for (const Mark& mark : marks) {
    const std::optional<std::uint64_t> byte = mark.bytes.first_in_both(bytes);
    if (byte && !clock.has_seen(mark.deed->item->epoch)) visit(mark.deed, page * page_bytes + *byte);
  }
}

void History::find_unordered(sim::Address allocation, const sim::ByteSet& bytes, const Clock& clock,
                             const Visit& visit) const {
  const auto record = allocations_.find(allocation);
  if (record == allocations_.end() || bytes.empty()) return;
  const auto& [birth, pages] = record->second;
  if (birth && !clock.has_seen(birth->item->epoch)) {
    const auto& [page, bits] = *bytes.begin();
    visit(birth, page * page_bytes + PageBytes(bits.get()).first_in_both(PageBytes(nullptr)).value_or(0));
  }
  for (const auto& [page, bits] : bytes) {
    if (const auto marks = pages.find(page); marks != pages.end())
      find_in(marks->second, page, PageBytes(bits.get()), clock, visit);
  }
}

void History::find_unordered(sim::Address allocation, std::uint64_t begin, std::uint64_t end, const Clock& clock,
                             const Visit& visit) const {
  const auto record = allocations_.find(allocation);
  if (record == allocations_.end() || begin >= end) return;
  const auto& [birth, pages] = record->second;
  if (birth && !clock.has_seen(birth->item->epoch)) visit(birth, begin);
  for (auto next = pages.lower_bound(begin / page_bytes); next != pages.end() && next->first * page_bytes < end;
       ++next) {
    const std::uint64_t start = next->first * page_bytes;
    find_in(next->second, next->first, {std::max(begin, start) - start, std::min(end - start, page_bytes)}, clock,
            visit);
  }
}

void History::add(sim::Address allocation, const sim::ByteSet& bytes, const DeedPointer& deed, const Clock& clock) {
  Record& record = allocations_[allocation];
  for (const auto& [page, bits] : bytes) {
    std::vector<Mark>& marks = record.pages[page];
    PageBytes fresh(bits.get());
    Mark* alike = nullptr;
    for (Mark& mark : marks) {
      if (alike == nullptr && are_alike(*deed, *mark.deed)) {
        alike = &mark;
      } else if (clock.has_seen(mark.deed->item->epoch) && covers(*deed, *mark.deed)) {
        mark.bytes.remove(fresh);
      }
    }
    if (alike != nullptr) {
      alike->bytes.add(fresh);
    } else {
      marks.push_back({deed, std::move(fresh)});
    }
    std::erase_if(marks,
                  [&](const Mark& mark) { return mark.bytes.is_empty() || settled_.has_seen(mark.deed->item->epoch); });
  }
}

void History::settle(const Clock& settled, bool has_seen_all) {
  settled_ = settled;
  if (has_seen_all && !allocations_.empty()) allocations_ = {};
}

}  // namespace warpsim::host
