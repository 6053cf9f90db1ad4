#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>

#include "sim/finding.h"

namespace warpsim::sim {

/// Some of the bytes of one page of an allocation: a bit for each. Pages keep a large, sparse set small.
struct PageBits {
  static constexpr std::uint64_t bytes = 16384, word_bits = 64;

  void insert(std::uint64_t begin, std::uint64_t end) {
    const std::uint64_t first = begin / word_bits, last = (end - 1) / word_bits;
    const std::uint64_t head = ~std::uint64_t{0} << begin % word_bits,
                        tail = ~std::uint64_t{0} >> (word_bits - 1 - (end - 1) % word_bits);
    if (first == last) {
      words[first] |= head & tail;
      return;
    }
    words[first] |= head;
    for (std::uint64_t word = first + 1; word < last; ++word) words[word] = ~std::uint64_t{0};
    words[last] |= tail;
  }
  bool contains(std::uint64_t byte) const { return (words[byte / word_bits] >> byte % word_bits & 1) != 0; }

  std::array<std::uint64_t, bytes / word_bits> words{};
};

/// Bytes of one allocation, by the number of their page. A null page stands for all of its bytes.
using ByteSet = std::map<std::uint64_t, std::shared_ptr<PageBits>>;

void insert(ByteSet& set, std::uint64_t begin, std::uint64_t end);
/// Moves the bytes of a page into the set.
void insert(ByteSet& set, std::uint64_t page, std::shared_ptr<PageBits> bits);

/// How some bytes were used.
struct Use {
  bool writes = false;
  /// It was atomic, or volatile where that is how flags are passed. Two such uses do not race.
  bool is_strong = false;

  bool conflicts_with(Use other) const { return (writes || other.writes) && !(is_strong && other.is_strong); }
  auto operator<=>(const Use&) const = default;
};

/// The bytes of one allocation that one line of a kernel has used in one way.
struct Touch {
  Address allocation = 0;
  Use use;
  /// The kernel has a fence, or the access is volatile, so whoever sees a strong write may take it as a signal.
  bool may_signal = false;
  unsigned element_bytes = 1;
  Site site;
  ByteSet bytes;
};

}  // namespace warpsim::sim
