#include "frontend/report/sync_lines.h"

#include "isa/source_line.h"

namespace warpsim::report {
namespace {

std::optional<SyncLines::Kind> kind_of(const isa::Instruction& instruction) {
  if (instruction.category() == isa::Category::barrier) return SyncLines::Kind::barrier;
  if (instruction.category() == isa::Category::fence) return SyncLines::Kind::fence;
  return instruction.is("bar.warp.sync") ? std::optional(SyncLines::Kind::warp_barrier) : std::nullopt;
}

}  // namespace

SyncLines::SyncLines(const isa::Module& module, std::uint32_t function) {
  for (isa::CodePoint at{function, 0}; at.instruction < module.functions[function].body.size(); ++at.instruction) {
    const isa::Instruction& instruction = module.at(at);
    has_compare_and_swap_ |= instruction.is("atom") && instruction.has("cas");
    if (const std::optional<Kind> kind = kind_of(instruction)) {
      const isa::SourceLine source = isa::source_line(module, at, function);
      lines_.emplace(*kind, source.file, source.line);
    }
  }
}

std::optional<std::uint32_t> SyncLines::between(Kind kind, const std::string& file, std::uint32_t first,
                                                std::uint32_t last) const {
  const auto next = lines_.upper_bound({kind, file, first});
  if (next == lines_.end() || *next >= std::tie(kind, file, last)) return std::nullopt;
  return std::get<std::uint32_t>(*next);
}

}  // namespace warpsim::report
