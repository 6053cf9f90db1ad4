#include "frontend/trace/counts.h"

#include <algorithm>
#include <bit>
#include <map>

#include "frontend/trace/lanes.h"

namespace warpsim::trace {
namespace {

constexpr unsigned sector_bytes = 32, word_bytes = 4, banks = 32;

/// The distinct pieces of memory, `unit` bytes each, that some lanes of one request touch.
std::vector<std::uint64_t> units_touched(const std::vector<const Access*>& request, sim::LaneMask lanes,
                                         unsigned unit) {
  std::vector<std::uint64_t> units;
  for (const Access* access : request) {
    for (const unsigned lane : lanes_of(access->lanes & lanes)) {
      const sim::Address first = access->base + access->offsets[lane];
      for (std::uint64_t at = first / unit; at <= (first + access->bytes - 1) / unit; ++at) units.push_back(at);
    }
  }
  std::ranges::sort(units);
  units.erase(std::unique(units.begin(), units.end()), units.end());
  return units;
}

std::uint64_t wavefronts(const std::vector<const Access*>& request, unsigned warp_size, std::uint64_t& conflicts) {
  const unsigned group = banks * word_bytes / std::clamp(request.front()->bytes, word_bytes, 4 * word_bytes);
  std::uint64_t total = 0;
  for (unsigned first = 0; first < warp_size; first += group) {
    std::array<unsigned, banks> words{};
    for (const std::uint64_t word : units_touched(request, (lane_bit(group) - 1) << first, word_bytes)) {
      ++words[word % banks];
    }
    const unsigned passes = std::ranges::max(words);
    total += passes;
    conflicts += passes > 1 ? passes - 1 : 0;
  }
  return total;
}

}  // namespace

sim::FlowCounts flow_of(const Event& step, const Program& program) {
  const bool is_branch = program.code[step.pc].is_branch;
  return {1, static_cast<std::uint64_t>(std::popcount(step.active)), is_branch,
          is_branch && step.executed != 0 && step.executed != step.active};
}

sim::MemoryCounts memory_of(const Event& step, unsigned warp_size) {
  std::map<std::pair<std::uint32_t, isa::Space>, std::vector<const Access*>> requests;
  for (const Access& access : step.accesses) {
    if (access.action != sim::Action::updates_atomically) requests[{access.part, access.space}].push_back(&access);
  }
  sim::MemoryCounts counts;
  for (const auto& [key, request] : requests) {
    const bool loads = request.front()->action == sim::Action::reads;
    if (key.second == isa::Space::global) {
      ++(loads ? counts.global_load_requests : counts.global_store_requests);
      (loads ? counts.global_load_sectors : counts.global_store_sectors) +=
          units_touched(request, ~sim::LaneMask{0}, sector_bytes).size();
    } else if (key.second == isa::Space::shared) {
      ++(loads ? counts.shared_load_requests : counts.shared_store_requests);
      (loads ? counts.shared_load_wavefronts : counts.shared_store_wavefronts) +=
          wavefronts(request, warp_size, counts.bank_conflicts);
    }
  }
  return counts;
}

void count_event(const Event& event, const Launch& launch, sim::Stats& stats) {
  if (!stats.memory) stats.memory.emplace();
  if (event.kind == Kind::push || event.kind == Kind::step) {
    stats.max_stack_depth = std::max(stats.max_stack_depth, event.depth);
  }
  if (event.kind != Kind::step) return;
  stats.flow += flow_of(event, *launch.program);
  if (!event.accesses.empty()) *stats.memory += memory_of(event, launch.warp_size);
}

}  // namespace warpsim::trace
