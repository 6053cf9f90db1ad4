#include "sim/decode/shared_layout.h"

#include "sim/memory/address.h"

namespace warpsim::sim {
namespace {

/// Where an H100 has the first variable. It is also the period of the widest swizzle.
constexpr std::uint64_t first_start = 1024;

bool is_async_work(const isa::Instruction& instruction) {
  return instruction.has(Modifier::expect_tx) ||
         instruction.is(Op::cp_async_bulk, Op::cp_async_bulk_tensor, Op::cp_reduce, Op::cp_reduce_tensor, Op::st_async,
                        Op::red_async, Op::wgmma, Op::wgmma_sp, Op::mbarrier_expect_tx, Op::mbarrier_complete_tx);
}

bool may_reach_peer(const isa::Instruction& instruction) {
  return instruction.has(Modifier::shared_cluster) || instruction.has(Modifier::multicast) ||
         instruction.is(Op::mapa, Op::getctarank, Op::barrier_cluster, Op::st_async, Op::red_async,
                        Op::clusterlaunchcontrol);
}

/// Returns where the last ends. The dynamic variable comes last, with room for all that a launch could give it.
std::uint64_t pack(std::vector<Window>& windows, std::span<const std::uint32_t> alignments, std::uint64_t granule,
                   std::uint64_t gap) {
  std::uint64_t next = first_start, room = hardware::shared_bytes_per_block;
  for (const bool is_dynamic : {false, true}) {
    for (std::size_t index = 0; index < windows.size(); ++index) {
      Window& window = windows[index];
      if ((window.size == 0) != is_dynamic) continue;
      window.start = round_up(next, std::max<std::uint64_t>(granule, alignments[index]));
      next = window.start + (is_dynamic ? room : window.size) + gap;
      room -= std::min<std::uint64_t>(room, window.size);
    }
  }
  return next;
}

}  // namespace

void lay_out_shared(Program& program, std::span<const std::uint32_t> functions,
                    std::span<const std::uint32_t> alignments) {
  bool has_descriptors = false;
  for (const std::uint32_t function : functions) {
    for (const isa::Instruction& instruction : program.module->functions[function].body) {
      has_descriptors |= instruction.is(Op::wgmma, Op::wgmma_sp);
      program.has_async_work |= is_async_work(instruction);
      program.reaches_peers |= may_reach_peer(instruction);
    }
  }
  std::vector<Window>& windows = program.shared;
  program.packs_shared = has_descriptors || program.reaches_peers;
  if (!program.packs_shared || windows.empty()) {
    for (std::size_t index = 0; index < windows.size(); ++index) windows[index].start = address::of_window(index);
    return;
  }
  const std::uint64_t reach = std::uint64_t{1} << (has_descriptors ? address::descriptor_bits : address::rank_shift);
  for (const std::uint64_t granule : {first_start, std::uint64_t{128}, std::uint64_t{16}}) {
    const std::uint64_t end = pack(windows, alignments, granule, 0);
    if (end > reach) continue;
    const std::uint64_t period = std::max<std::uint64_t>(granule, std::ranges::max(alignments));
    pack(windows, alignments, granule,
         std::min((reach - end) / windows.size(), address::window_size) / period * period);
    return;
  }
  const isa::Function& kernel = program.module->functions[program.kernel];
  throw isa::InputError("the shared variables of `" + kernel.name + "` do not fit a block's shared memory", {},
                        program.module->position(kernel.line));
}

}  // namespace warpsim::sim
