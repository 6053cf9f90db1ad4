#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/touch.h"

namespace warpsim::host {

/// Some bytes of one page. Unlike sim::PageBits it keeps only the words from the first byte to the last.
class PageBytes {
 public:
  /// Null stands for the whole page.
  explicit PageBytes(const sim::PageBits* bits);
  PageBytes(std::uint64_t begin, std::uint64_t end);

  bool is_empty() const { return first_ == end_; }
  std::optional<std::uint64_t> first_in_both(const PageBytes& other) const;
  void add(const PageBytes& other);
  void remove(const PageBytes& other);

 private:
  std::uint64_t word(std::uint32_t index) const;
  void trim();

  std::uint32_t first_ = 0, end_ = 0;  // In words.
  std::vector<std::uint64_t> words_;   // Empty if all their bits are set.
};

}  // namespace warpsim::host
