#include "sim/exec/effects.h"

#include <atomic>

#include "sim/block/block.h"

namespace warpsim::sim::effects {

void nothing(const Operands& /*operands*/, const ThreadSet& /*threads*/, std::byte* /*registers*/, Block& /*block*/) {}

void fence(const Operands& operands, const ThreadSet& threads, std::byte* /*registers*/, Block& block) {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  block.notify(&Monitor::on_fence, static_cast<const Step&>(operands), threads);
}

void order_lanes(const Operands& /*operands*/, const ThreadSet& threads, std::byte* /*registers*/, Block& block) {
  block.notify(&Monitor::on_lanes_ordered, threads);
}

void trap(const Operands& operands, const ThreadSet& threads, std::byte* /*registers*/, Block& block) {
  block.stop(block.finding(FindingKind::trap, Cause::trap_instruction,
                           {block.site(static_cast<const Step&>(operands), threads.first())}));
}

void read_clock(const Operands& operands, const ThreadSet& threads, std::byte* /*registers*/, Block& block) {
  threads.for_each(
      [&](unsigned thread) { block.set_result(static_cast<const Step&>(operands), 0, thread, block.clock); });
}

void begin_variable(const Operands& operands, const ThreadSet& threads, std::byte* /*registers*/, Block& block) {
  if (block.monitors.empty()) return;
  const auto& step = static_cast<const Step&>(operands);
  // Warps that run together may be at different depths of a recursion.
  block.for_each_warp(threads, [&](unsigned warp, LaneMask lanes) {
    const ThreadSet own = block.threads_of(warp, lanes);
    const Located found = block.memory.locate(isa::Space::local, block.source(step, 0, own.first()));
    if (found.region != nullptr) block.notify(&Monitor::on_fresh_variable, *found.region, own);
  });
}

}  // namespace warpsim::sim::effects
