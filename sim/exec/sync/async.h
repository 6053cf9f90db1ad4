#pragma once

#include <utility>

#include "sim/exec/effects.h"
#include "sim/ir/step.h"

// cp.async and mbarrier.
namespace warpsim::sim::async {

effects::Effect commit_copies;
/// The mode is the number of groups that may stay pending.
effects::Effect await_copies;
/// For the lanes whose source is shorter than the copy: its data are that length, then the words that it fills.
effects::Effect load_short_source;

enum class Operation : std::uint32_t {
  init,
  invalidate,
  arrive,
  arrive_and_drop,
  attach_copies,
  expect_bytes,
  complete_bytes,
  test_state,
  test_parity
};

/// An instruction on an mbarrier object. Its one datum is the count, the bytes or the state.
std::pair<Binding, AccessForm> bind_memory_barrier(const isa::Instruction& instruction, Operation operation);
/// Operation::complete_bytes in several blocks. Its data are the bytes, and a bit for each block.
effects::Effect complete_in_blocks;
Binding pending_count();

/// The state of an mbarrier object.
struct Arrivals {
  std::uint32_t pending, expected, phase;
  std::int32_t bytes;  ///< Still to come. They may come before they are expected, which makes this negative.
};
Arrivals arrivals_at(const std::byte* barrier);

}  // namespace warpsim::sim::async
