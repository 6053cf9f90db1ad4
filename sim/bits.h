#pragma once

#include <bit>
#include <concepts>
#include <cstdint>

namespace warpsim::sim {

/// The positions of a word's set bits, lowest first, for a range-based loop.
template <std::unsigned_integral Word>
struct SetBits {
  Word word;

  SetBits begin() const { return *this; }
  SetBits end() const { return {0}; }
  unsigned operator*() const { return std::countr_zero(word); }
  void operator++() { word &= word - 1; }
  bool operator==(const SetBits&) const = default;
};
template <class Word>
SetBits(Word) -> SetBits<Word>;

constexpr std::uint64_t round_up(std::uint64_t size, std::uint64_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

}  // namespace warpsim::sim
