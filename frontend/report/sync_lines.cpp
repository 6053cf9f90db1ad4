#include "frontend/report/sync_lines.h"

#include "frontend/report/handovers.h"
#include "isa/analysis/branch_region.h"
#include "isa/analysis/call_graph.h"
#include "isa/analysis/uniformity.h"

namespace warpsim::report {
namespace {

std::optional<SyncLines::Kind> kind_of(const isa::Instruction& instruction) {
  if (instruction.category() == isa::Category::barrier) return SyncLines::Kind::barrier;
  if (instruction.category() == isa::Category::fence) return SyncLines::Kind::fence;
  return instruction.is(isa::Op::bar_warp_sync) ? std::optional(SyncLines::Kind::warp_barrier) : std::nullopt;
}

/// By instruction. Any argument of a device function may differ between threads, so its branches do not tell.
std::vector<std::optional<std::uint32_t>> find_divergent_branches(const isa::Module& module, std::uint32_t function) {
  const isa::ControlFlowGraph graph(module.functions[function]);
  const isa::Uniformity uniformity(module, function);
  std::vector<std::optional<std::uint32_t>> around(graph.block_of.size());
  isa::BranchRegion region(graph);
  for (std::uint32_t index = 0; index < graph.blocks.size(); ++index) {
    const std::uint32_t branch = graph.blocks[index].end - 1;
    const std::optional<isa::Variation>& why = uniformity.branches[branch];
    if (!why || why->source == isa::Variation::Source::argument || around[branch]) continue;
    region.find(index, graph.blocks[index].post_dominator);
    for (const std::uint32_t block : region.blocks()) {
      for (std::uint32_t inside = graph.blocks[block].begin; inside < graph.blocks[block].end; ++inside)
        around[inside] = around[inside].value_or(branch);
    }
  }
  return around;
}

}  // namespace

SyncLines::SyncLines(const isa::Module& module, std::uint32_t kernel) : module_(module), kernel_(kernel) {
  const std::vector<std::uint32_t> functions = isa::CallGraph(module, kernel).functions;
  handovers_ = std::make_shared<Handovers>(module, functions);
  for (const std::uint32_t function : functions) {
    for (isa::CodePoint at{function, 0}; at.instruction < module.functions[function].body.size(); ++at.instruction) {
      if (const std::optional<Kind> kind = kind_of(module.at(at))) {
        const isa::SourceLine source = line_of(at);
        lines_.emplace(*kind, source.file, source.line);
      }
    }
  }
}

std::optional<isa::CodePoint> SyncLines::divergent_branch_around(isa::CodePoint code) const {
  const auto [known, is_new] = branches_.try_emplace(code.function);
  if (is_new) known->second = find_divergent_branches(module_, code.function);
  const std::optional<std::uint32_t> branch = known->second[code.instruction];
  return branch ? std::optional(isa::CodePoint{code.function, *branch}) : std::nullopt;
}

std::optional<std::uint32_t> SyncLines::between(Kind kind, const std::string& file, std::uint32_t first,
                                                std::uint32_t last) const {
  const auto next = lines_.upper_bound({kind, file, first});
  if (next == lines_.end() || *next >= std::tie(kind, file, last)) return std::nullopt;
  return std::get<std::uint32_t>(*next);
}

}  // namespace warpsim::report
