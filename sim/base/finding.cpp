#include "sim/finding.h"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

namespace warpsim::sim {
namespace {

std::vector<Chain> chains_of(const Finding& finding) {
  std::vector<Chain> chains(finding.sites.size());
  std::ranges::transform(finding.sites, chains.begin(), chain_of);
  std::ranges::sort(chains);
  return chains;
}

/// Lower for the more telling of two findings at the same sites. Of races that is the one whose repair reaches
/// furthest: a barrier mends a race within a warp too, but neither one between blocks nor a copy that is under way.
std::tuple<Severity, std::ptrdiff_t, Cause> rank_of(const Finding& finding) {
  using enum Cause;
  constexpr std::array races{work_in_flight, work_starts_early, no_proxy_fence,   async_copy,
                             async_source,   barrier_setup,     different_blocks, narrow_scope,
                             unnamed_memory, no_barrier,        branch_sides,     one_instruction,
                             lockstep,       swap_probe,        volatile_only,    same_value};
  return {finding.severity, std::ranges::find(races, finding.cause) - races.begin(), finding.cause};
}

}  // namespace

std::string_view name_of(FindingKind kind) {
  constexpr std::array names{
#define WARPSIM_KIND(name, text) text,
#include "sim/checks.def"
  };
  return names[static_cast<std::size_t>(kind)];
}

std::string_view name_of(Severity severity) { return severity == Severity::error ? "error" : "warning"; }

Chain chain_of(const Site& site) {
  if (site.frames.empty()) return {{site.source.file, site.source.line}};
  Chain chain;
  for (auto frame = site.frames.rbegin(); frame != site.frames.rend(); ++frame)
    chain.emplace_back(frame->source.file, frame->source.line);
  return chain;
}

void merge_findings(std::vector<Finding>& findings) {
  std::map<std::tuple<std::string, std::vector<Chain>, FindingKind>, Finding> merged;
  for (Finding& finding : findings) {
    const auto [at, is_new] = merged.try_emplace({finding.kernel, chains_of(finding), finding.kind});
    Finding& kept = at->second;
    const std::uint64_t count = finding.count + (is_new ? 0 : kept.count);
    if (is_new || rank_of(finding) < rank_of(kept)) {
      kept = std::move(finding);
    }
    kept.count = count;
  }
  findings.clear();
  for (auto& [key, finding] : merged) {
    const auto& [kernel, chains, kind] = key;
    if (kind == FindingKind::lockstep_race) {
      // Two sites that race between warps are one fault, although they race within a warp too.
      const auto race = merged.find({kernel, chains, FindingKind::race});
      if (race != merged.end() && race->second.severity == Severity::error) continue;
    }
    findings.push_back(finding);
  }
  std::ranges::stable_sort(findings, {}, &Finding::severity);
}

}  // namespace warpsim::sim
