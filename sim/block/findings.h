#pragma once

#include <map>
#include "sim/block/launch_context.h"

namespace warpsim::sim {

/// Where checkers put what they find. It adds up the occurrences of each finding over all the blocks of one worker.
class Findings {
 public:
  /// Tells findings of one cause apart: two numbers that stand for their sites, such as ThreadPosition::key.
  struct Key {
    Cause cause;
    std::uint64_t first = 0, second = 0;

    auto operator<=>(const Key&) const = default;
  };

  explicit Findings(const LaunchContext& context) : context_(context) {}

  /// Counts `count` occurrences. Only the first is described.
  template <class Describe>
  void report(Key key, std::uint64_t count, Describe&& describe) {
    if (context_.is_trial) return;
    const auto [known, is_new] = by_key_.try_emplace(key);
    if (is_new) {
      known->second = describe();
      known->second.count = count;
      announce(known->second);
    } else {
      known->second.count += count;
    }
  }

  /// Tells the launch's observers.
  void announce(const Finding& news) const;
  void move_to(std::vector<Finding>& all);

 private:
  const LaunchContext& context_;
  std::map<Key, Finding> by_key_;
};

}  // namespace warpsim::sim
