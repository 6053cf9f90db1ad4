#include "sim/touch.h"

#include <algorithm>
#include <functional>

namespace warpsim::sim {

void insert(ByteSet& set, std::uint64_t begin, std::uint64_t end) {
  while (begin < end) {
    const std::uint64_t page = begin / PageBits::bytes, start = page * PageBits::bytes;
    const std::uint64_t stop = std::min(end, start + PageBits::bytes);
    if (stop - begin == PageBits::bytes) {
      set.insert_or_assign(set.end(), page, nullptr);
    } else {
      const auto [at, is_new] = set.try_emplace(page);
      if (is_new) at->second = std::make_shared<PageBits>();
      if (at->second) at->second->insert(begin - start, stop - start);
    }
    begin = stop;
  }
}

void insert(ByteSet& set, std::uint64_t page, std::shared_ptr<PageBits> bits) {
  const auto [at, is_new] = set.try_emplace(page);
  if (!is_new && !at->second) return;
  if (bits && !is_new) std::ranges::transform(bits->words, at->second->words, bits->words.begin(), std::bit_or{});
  const bool is_whole = !bits || std::ranges::all_of(bits->words, [](std::uint64_t word) { return ~word == 0; });
  at->second = is_whole ? nullptr : std::move(bits);
}

}  // namespace warpsim::sim
