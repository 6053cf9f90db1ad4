#include "frontend/trace/filter.h"

#include <algorithm>

#include "frontend/support/text.h"
#include "frontend/trace/notation.h"
#include "isa/error.h"

namespace warpsim::trace {
namespace {

std::uint64_t range_end(std::string_view text) {
  const std::optional<std::uint64_t> number = parse_number(text);
  if (!number) throw isa::InputError("expected numbers or ranges, such as 0,4-7");
  return *number;
}

}  // namespace

void NumberSet::add(std::string_view text) {
  for (const std::string_view range : support::split(text, ',')) {
    const std::size_t dash = range.find('-');
    const std::uint64_t first = range_end(range.substr(0, dash));
    const std::uint64_t last = dash == std::string_view::npos ? first : range_end(range.substr(dash + 1));
    if (last < first) throw isa::InputError("a range must name its lower end first");
    ranges.emplace_back(first, last);
  }
}

bool NumberSet::contains(std::uint64_t number) const {
  return ranges.empty() || std::ranges::any_of(ranges, [&](const auto& range) {
           return range.first <= number && number <= range.second;
         });
}

Filter Filter::of(const std::vector<std::string>& words) {
  Filter filter;
  for (const std::string& word : words) filter.add(word);
  return filter;
}

void Filter::add(std::string_view word) {
  const std::string_view key = word.substr(0, word.find('=')), value = word.substr(word.find('=') + 1);
  if (key == "block") return add_block(value);
  if (key == "warp") return warps.add(value);
  if (key == "lines") return lines.add(value);
  if (key == "events") return add_events(value);
  throw isa::InputError("a filter is by block, warp, lines or events");
}

void Filter::add_block(std::string_view text) {
  const std::optional<sim::Dim3> block = parse_index(text);
  if (!block) throw isa::InputError("expected a block's X[,Y[,Z]]");
  blocks.push_back(*block);
}

void Filter::add_events(std::string_view text) {
  constexpr std::array<std::string_view, 6> names{"step", "memory", "branch", "stack", "barrier", "finding"};
  for (const std::string_view word : support::split(text, ',')) {
    const auto* name = std::ranges::find(names, support::lower_case(support::trim(word)));
    if (name == names.end()) throw isa::InputError("expected some of step, memory, branch, stack, barrier and finding");
    events |= 1U << (name - names.begin());
  }
}

bool Filter::passes_block(const Launch& launch, std::uint64_t block) const {
  return blocks.empty() || std::ranges::count(blocks, launch.grid.coordinates(block)) != 0;
}

bool Filter::passes_warp(const Launch& launch, std::uint64_t block, std::uint32_t warp) const {
  return warps.contains(warp) && passes_block(launch, block);
}

bool Filter::passes(const Launch& launch, const Event& event) const {
  if (event.is_instruction()) {
    const CodeLine& code = launch.program->code[event.pc];
    return passes_warp(launch, event.block, event.warp) && lines.contains(code.line) &&
           (wants(step) || (wants(memory) && !event.accesses.empty()) || (wants(branch) && code.is_branch));
  }
  if (event.is_stack_change()) return wants(stack) && passes_warp(launch, event.block, event.warp);
  switch (event.kind) {
    case Kind::barrier:
      return wants(barrier) && passes_block(launch, event.block);
    case Kind::block:
    case Kind::block_end:
      return passes_block(launch, event.block);
    case Kind::finding:
      return wants(finding);
    default:
      return true;
  }
}

}  // namespace warpsim::trace
