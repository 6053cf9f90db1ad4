#pragma once

#include <string>

#include "sim/block/block.h"
#include "sim/exec/libc/printf.h"

namespace warpsim::sim {

/// One thread's call of a function that the simulator supplies.
struct BuiltinCall {
  const Step& step;
  Block& block;
  unsigned thread;

  std::uint64_t argument(unsigned position) const { return block.source(step, position, thread); }
  std::string text(unsigned position) const { return ThreadReader(step, block, thread).text(argument(position)); }
  Finding finding(FindingKind kind, Cause cause) const {
    return block.finding(kind, cause, {block.site(step, thread)});
  }
  /// The launch goes on.
  template <class Describe>
  void warn(Cause cause, const Describe& describe) const {
    block.findings.report({cause, ThreadPosition{&step, block.user_call}.key()}, 1, [&] {
      Finding warning = describe();
      warning.severity = Severity::warning;
      return warning;
    });
  }
};

template <std::uint64_t (*Function)(const BuiltinCall&)>
void in_each_thread(const Operands& operands, const ThreadSet& threads, std::byte* /*registers*/, Block& block) {
  const auto& step = static_cast<const Step&>(operands);
  threads.for_each([&](unsigned thread) { block.set_result(step, 0, thread, Function({step, block, thread})); });
}

}  // namespace warpsim::sim
