#include "frontend/session/core/library_races.h"

#include <algorithm>
#include <array>

namespace warpsim::session {
namespace {

bool is_in_library(const sim::Site& site) {
  constexpr std::array folders{"/include/cub/", "/include/thrust/", "/cccl/cub/", "/cccl/thrust/"};
  return std::ranges::any_of(folders,
                             [&](const char* folder) { return site.source.file.find(folder) != std::string::npos; });
}

bool can_poll(const isa::Instruction& instruction) {
  return instruction.category() == isa::Category::load &&
         (instruction.has(isa::Modifier::volatile_) || instruction.has(isa::Modifier::relaxed) ||
          instruction.has(isa::Modifier::acquire));
}

}  // namespace

bool is_library_look_back(const sim::Finding& finding, const isa::Function& kernel) {
  if (finding.kind != sim::FindingKind::race || finding.sites.size() != 2) return false;
  if (!std::ranges::all_of(finding.sites, is_in_library)) return false;
  if (finding.cause == sim::Cause::volatile_only) return true;
  return finding.cause == sim::Cause::different_blocks && finding.sites[0].action == sim::Action::reads &&
         finding.sites[1].action == sim::Action::writes && std::ranges::any_of(kernel.body, can_poll);
}

}  // namespace warpsim::session
