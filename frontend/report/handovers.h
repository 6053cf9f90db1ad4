#pragma once

#include <map>
#include <optional>
#include <set>

#include "isa/analysis/paths.h"
#include "isa/analysis/value_flow.h"

namespace warpsim::report {

/// An attempt to order two accesses through memory: after one a thread *signals* with a volatile or atomic write, and
/// before the other a thread *waits* with such a read.
struct Handover {
  /// Why it does not order them.
  enum class Gap : std::uint8_t {
    no_fence,
    narrow_fence,   ///< Of block scope, between blocks.
    narrow_signal,  ///< The same of the atomic.
    other_thread,   ///< The code is complete, so those that signal or wait are not those that access.
  };

  Gap gap;
  isa::CodePoint signal;
  std::size_t sender;  ///< Which of the two accesses comes before the signal.
  bool is_lock;        ///< Each lies between a swap and a signal.
};

/// Guesses from a kernel's code how its author meant two racing accesses to be ordered. It serves only the advice.
class Handovers {
 public:
  Handovers(const isa::Module& module, const std::vector<std::uint32_t>& functions);

  std::optional<Handover> between(isa::CodePoint first, isa::CodePoint second, bool same_block) const;
  /// Whether every thread that gets here has tried a swap, and goes on to signal.
  bool is_locked(isa::CodePoint access) const;
  bool has_locks() const { return !swaps_.empty(); }
  /// Whether it is a plain load that a loop waits on, or may come after such a loop.
  bool follows_plain_poll(isa::CodePoint access) const { return after_plain_poll_.contains(access); }

 private:
  struct Signal {
    isa::CodePoint code;
    Handover::Gap gap;
  };

  bool is_waited_for(isa::CodePoint read) const;
  bool is_polled(isa::CodePoint read) const;
  std::set<isa::CodePoint> reached_from(const std::vector<isa::CodePoint>& starts) const;
  std::set<isa::CodePoint> reached_without(const std::vector<isa::CodePoint>& stops) const;
  std::optional<Signal> signal_after(isa::CodePoint access, bool same_block) const;
  std::optional<Signal> find_signal(isa::CodePoint access, bool same_block) const;

  const isa::Module& module_;
  const std::uint32_t kernel_;
  const isa::Paths paths_;
  const isa::ValueFlow flow_;
  std::vector<isa::CodePoint> swaps_;
  std::set<isa::CodePoint> signals_, after_wait_, after_plain_poll_, without_wait_, without_swap_;
  mutable std::map<std::pair<isa::CodePoint, bool>, std::optional<Signal>> known_signals_;
};

}  // namespace warpsim::report
