#include "sim/exec/effects.h"

#include <atomic>

#include "sim/bits.h"
#include "sim/block/block.h"

namespace warpsim::sim::effects {
namespace {

template <AsyncEvent Event>
void tell(const Operands& operands, const ThreadSet& threads, std::byte* /*registers*/, Block& block) {
  block.notify(&Monitor::on_async_event, Event, static_cast<const Step&>(operands), threads);
}

template <std::size_t... Events>
constexpr std::array<Handler, sizeof...(Events)> tellers(std::index_sequence<Events...> /*events*/) {
  return {tell<static_cast<AsyncEvent>(Events)>...};
}

}  // namespace

Handler announce(AsyncEvent event) {
  constexpr std::size_t count = static_cast<std::size_t>(AsyncEvent::cluster_arrival) + 1;
  return tellers(std::make_index_sequence<count>())[static_cast<std::size_t>(event)];
}

void arrive_in_cluster(const Operands& operands, const ThreadSet& threads, std::byte* /*registers*/, Block& block) {
  block.cluster.arrive(block, static_cast<const Step&>(operands), threads);
}

void reject_operand(const Step& step, unsigned thread, Block& block, std::string reason) {
  Finding fault = block.finding(FindingKind::trap, Cause::invalid_operand, {block.site(step, thread)});
  fault.text = std::move(reason);
  block.stop(std::move(fault));
}

void gather_warp(const Operands& operands, const ThreadSet& threads, std::byte* /*registers*/, Block& block) {
  for (const unsigned chunk : SetBits{threads.occupied}) {
    const ChunkMask lanes = threads.masks[chunk];
    if (lanes == whole_chunk) continue;
    const ThreadPosition position{static_cast<const Step*>(&operands), block.user_call,
                                  chunk * chunk_lanes + std::countr_zero(lanes)};
    block.notify(&Monitor::on_partial_warp, position, LaneMask{lanes});
  }
}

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

void grow_stack(const Operands& operands, const ThreadSet& threads, std::byte* /*registers*/, Block& block) {
  const auto& step = static_cast<const Step&>(operands);
  const auto limit = std::min<std::uint64_t>(block.context.options.stack_bytes.value_or(alloca_bytes), alloca_bytes);
  threads.for_each([&](unsigned thread) {
    const std::uint64_t start = round_up(block.source(step, 0, thread), step.mode);
    const std::uint64_t bytes = block.source(step, 1, thread);
    if (start > limit || bytes > limit - start) {
      Finding overflow = block.finding(FindingKind::trap, Cause::stack_overflow, {block.site(step, thread)});
      overflow.number = limit;
      block.stop(std::move(overflow));
    }
    block.set_result(step, 0, thread, start);
    block.set_result(step, 1, thread, start + bytes);
  });
}

}  // namespace warpsim::sim::effects
