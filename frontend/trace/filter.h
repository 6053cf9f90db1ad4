#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "frontend/trace/event.h"

namespace warpsim::trace {

/// Numbers written as `3`, `0,2` or `10-20,31`. With none, it holds every number.
struct NumberSet {
  /// Throws isa::InputError.
  void add(std::string_view text);
  bool contains(std::uint64_t number) const;

  std::vector<std::pair<std::uint64_t, std::uint64_t>> ranges;  ///< Both ends count.
};

/// Which events to record or show. The ends of launches and of chosen blocks always pass.
struct Filter {
  enum Events : std::uint8_t { step = 1, memory = 2, branch = 4, stack = 8, barrier = 16, finding = 32 };

  /// Adds each word to an empty filter.
  static Filter of(const std::vector<std::string>& words);
  /// Adds `block=1,0`, `warp=0-3`, `lines=5-9` or `events=memory,barrier`. Throws isa::InputError.
  void add(std::string_view word);

  bool passes_everything() const {
    return blocks.empty() && warps.ranges.empty() && lines.ranges.empty() && events == 0;
  }
  bool passes_warp(const Launch& launch, std::uint64_t block, std::uint32_t warp) const;
  bool passes(const Launch& launch, const Event& event) const;

  std::vector<sim::Dim3> blocks;  ///< Empty: all.
  NumberSet warps;
  NumberSet lines;      ///< Applies to instructions only, so that the stack can still be followed.
  unsigned events = 0;  ///< A set of Events; 0: all.

 private:
  void add_block(std::string_view text);
  void add_events(std::string_view text);
  bool passes_block(const Launch& launch, std::uint64_t block) const;
  bool wants(Events kind) const { return events == 0 || (events & kind) != 0; }
};

}  // namespace warpsim::trace
