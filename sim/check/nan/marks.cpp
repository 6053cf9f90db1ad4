#include "sim/check/nan/marks.h"

#include <algorithm>

namespace warpsim::sim {
namespace {

std::uint64_t bits_below(unsigned count) { return ~std::uint64_t{0} >> (64 - count); }

/// The number of the word of 8 bytes, and the byte in it.
std::pair<std::uintptr_t, unsigned> word_and_byte(const std::byte* at) {
  const auto address = reinterpret_cast<std::uintptr_t>(at);
  return {address / 8, address % 8};
}

}  // namespace

void RegisterMarks::clear() {
  by_value_.clear();
  given_.clear();
}

bool RegisterMarks::any_marked(const Values& values) const {
  return std::ranges::any_of(values, [&](Value value) { return may_be_marked(value); });
}

void RegisterMarks::give(Value result, unsigned thread, NanMark mark) {
  mark.bits &= bits_below(program_.values[result].bits);
  if (mark.bits != 0) given_.push_back({result, thread, mark});
}

void RegisterMarks::end_step(const Step& step, const ThreadSet& threads) {
  for (const Value result : step.results) {
    if (may_be_marked(result)) threads.for_each([&](unsigned thread) { by_value_[result][thread] = {}; });
  }
  for (const auto& [value, thread, mark] : given_) {
    by_value_.resize(program_.values.size());
    by_value_[value].resize(std::size_t{program_.chunks} * chunk_lanes);
    by_value_[value][thread].absorb(mark);
  }
  given_.clear();
}

NanMark MemoryMarks::read(const std::byte* at, unsigned bytes) const {
  const auto [number, first] = word_and_byte(at);
  const auto word = words_.find(number);
  const std::uint64_t bits = word == words_.end() ? 0 : word->second.bits >> 8 * first & bits_below(8 * bytes);
  return bits == 0 ? NanMark{} : NanMark{bits, word->second.origins[first + std::countr_zero(bits) / 8]};
}

void MemoryMarks::write(const std::byte* at, unsigned bytes, NanMark mark) {
  const auto [number, first] = word_and_byte(at);
  const std::uint64_t written = bits_below(8 * bytes);
  const auto found = (mark.bits & written) != 0 ? words_.try_emplace(number).first : words_.find(number);
  if (found == words_.end()) return;
  Word& word = found->second;
  word.bits = (word.bits & ~(written << 8 * first)) | (mark.bits & written) << 8 * first;
  std::fill_n(word.origins.begin() + first, std::min(bytes, 8 - first), mark.origin);
  if (word.bits == 0) words_.erase(found);
}

}  // namespace warpsim::sim
