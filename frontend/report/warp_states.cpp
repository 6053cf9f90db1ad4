#include <fmt/core.h>

#include <algorithm>

#include "frontend/report/diagnostic.h"
#include "frontend/support/text.h"

namespace warpsim::report {
namespace {

constexpr std::size_t most_entries = 8;

std::string barrier_named(std::uint32_t number) {
  if (number == sim::StackEntry::cluster_barrier) return "the cluster's barrier";
  return number == sim::StackEntry::warpgroup_barrier ? "its warpgroup's product" : fmt::format("barrier {}", number);
}

/// `above` holds the lanes of the entries above this one.
std::string state_of(const sim::StackEntry& entry, sim::LaneMask above, bool may_run, const Vocabulary& words) {
  switch (entry.waiting) {
    case sim::Waiting::barrier:
      return fmt::format("waiting at {}, which {} of {} have reached", barrier_named(entry.barrier), entry.arrived,
                         support::counted(entry.expected, words.thread));
    case sim::Waiting::lanes:
      return fmt::format("waiting for {} to reach the same instruction", support::lanes_named(entry.missing_lanes));
    case sim::Waiting::reconvergence:
      if ((entry.mask & above) == 0) return "waiting for the paths above to rejoin";
      return fmt::format("waiting for {} to rejoin", support::lanes_named(entry.mask & above));
    case sim::Waiting::no:
      break;
  }
  return may_run ? "running" : "ready, behind the paths above";
}

std::string stack_of(const sim::WarpState& warp, sim::Model model, const Vocabulary& words) {
  std::string text;
  sim::LaneMask above = 0;
  bool may_run = true;
  for (std::size_t level = std::min(warp.stack.size(), warp.lines.size()); level-- > 0;) {
    const sim::StackEntry& entry = warp.stack[level];
    const isa::SourceLine& line = warp.lines[level];
    // An entry also holds the lanes that are still on their way to it.
    const sim::LaneMask arrived = entry.mask & ~above;
    const std::string place = fmt::format("{}:{}", support::base_name(line.file), line.line);
    text += arrived == 0 ? fmt::format("  {} will rejoin at {}\n", support::lanes_named(entry.mask), place)
                         : fmt::format("  {} at {}: {}\n", support::lanes_named(arrived), place,
                                       state_of(entry, above, may_run, words));
    may_run &= entry.waiting != sim::Waiting::no || model == sim::Model::independent;
    above |= entry.mask;
  }
  return text;
}

}  // namespace

std::string describe_warps(const std::vector<sim::WarpState>& warps, const LaunchContext& context) {
  const Vocabulary& words = vocabulary_of(context.language.value_or(Language::cuda));
  std::string text;
  std::size_t first = 0;
  for (std::size_t entries = 0; first < warps.size() && entries < most_entries; ++entries) {
    const sim::WarpState& warp = warps[first];
    const std::string stack = stack_of(warp, context.model, words);
    std::size_t last = first;
    while (last + 1 < warps.size() && warps[last + 1].block == warp.block &&
           warps[last + 1].warp == warps[last].warp + 1 && stack_of(warps[last + 1], context.model, words) == stack) {
      ++last;
    }
    const std::string which =
        last == first ? fmt::format(" {}", warp.warp) : fmt::format("s {}-{}", warp.warp, warps[last].warp);
    text += fmt::format("{} {}, {}{}:\n{}", words.block, support::coordinates(warp.block), words.warp, which, stack);
    first = last + 1;
  }
  if (first < warps.size()) text += fmt::format("and {} more\n", support::grouped(warps.size() - first));
  return text;
}

}  // namespace warpsim::report
