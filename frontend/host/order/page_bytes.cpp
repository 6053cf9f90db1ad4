#include "frontend/host/order/page_bytes.h"

#include <algorithm>
#include <bit>

namespace warpsim::host {
namespace {

constexpr std::uint64_t word_bits = sim::PageBits::word_bits, all_ones = ~std::uint64_t{0};

}  // namespace

PageBytes::PageBytes(const sim::PageBits* bits) : end_(sim::PageBits::bytes / word_bits) {
  if (bits == nullptr) return;
  while (first_ < end_ && bits->words[first_] == 0) ++first_;
  while (first_ < end_ && bits->words[end_ - 1] == 0) --end_;
  words_.assign(bits->words.begin() + first_, bits->words.begin() + end_);
}

PageBytes::PageBytes(std::uint64_t begin, std::uint64_t end)
    : first_(begin / word_bits), end_((end + word_bits - 1) / word_bits) {
  if (begin % word_bits == 0 && end % word_bits == 0) return;
  words_.assign(end_ - first_, all_ones);
  words_.front() &= all_ones << begin % word_bits;
  words_.back() &= all_ones >> (end_ * word_bits - end);
}

std::uint64_t PageBytes::word(std::uint32_t index) const {
  if (index < first_ || index >= end_) return 0;
  return words_.empty() ? all_ones : words_[index - first_];
}

std::optional<std::uint64_t> PageBytes::first_in_both(const PageBytes& other) const {
  for (std::uint32_t index = std::max(first_, other.first_); index < std::min(end_, other.end_); ++index) {
    if (const std::uint64_t both = word(index) & other.word(index)) return index * word_bits + std::countr_zero(both);
  }
  return std::nullopt;
}

void PageBytes::add(const PageBytes& other) {
  if (other.words_.empty() && other.first_ <= first_ && other.end_ >= end_) {
    *this = other;
    return;
  }
  const std::uint32_t first = std::min(first_, other.first_), end = std::max(end_, other.end_);
  words_.resize(end_ - first_, all_ones);
  words_.insert(words_.begin(), first_ - first, 0);
  words_.resize(end - first);
  first_ = first;
  end_ = end;
  for (std::uint32_t index = other.first_; index < other.end_; ++index) words_[index - first_] |= other.word(index);
}

void PageBytes::remove(const PageBytes& other) {
  const std::uint32_t first = std::max(first_, other.first_), end = std::min(end_, other.end_);
  if (first >= end) return;
  if (other.words_.empty() && first == first_ && end == end_) {
    end_ = first_;
    return;
  }
  words_.resize(end_ - first_, all_ones);
  for (std::uint32_t index = first; index < end; ++index) words_[index - first_] &= ~other.word(index);
  trim();
}

void PageBytes::trim() {
  for (; !words_.empty() && words_.back() == 0; --end_) words_.pop_back();
  const auto start = std::ranges::find_if(words_, [](std::uint64_t word) { return word != 0; });
  first_ += start - words_.begin();
  words_.erase(words_.begin(), start);
}

}  // namespace warpsim::host
