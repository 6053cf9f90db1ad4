#pragma once

#include <functional>
#include <random>
#include <string>

#include "fuzz/target.h"

namespace warpsim::fuzz {

class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  std::size_t below(std::size_t count) { return engine_() % count; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  template <class Items>
  const auto& pick(const Items& items) {
    return items[below(std::size(items))];
  }

 private:
  std::mt19937 engine_;
};

/// A number at the edge of some type or limit, in decimal.
std::string edge_number(Random& random);

/// Drops, repeats or moves a line, or replaces a token with a like one from elsewhere in the text.
std::string mutate_text(std::string text, Random& random);

/// The body of a custom mutator. It tries `mutate` until a result fits and is `wanted`, and else mutates bytes.
std::size_t mutate_until(std::uint8_t* data, std::size_t size, std::size_t capacity,
                         const std::function<std::string(std::string)>& mutate,
                         const std::function<bool(const std::string&)>& wanted = {});

}  // namespace warpsim::fuzz
