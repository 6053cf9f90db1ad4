#include "sim/touch.h"

#include <algorithm>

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
  std::uint64_t in_all = ~std::uint64_t{0};
  for (std::size_t word = 0; word < bits->words.size(); ++word)
    in_all &= bits->words[word] |= is_new ? 0 : at->second->words[word];
  at->second = ~in_all == 0 ? nullptr : std::move(bits);
}

}  // namespace warpsim::sim
