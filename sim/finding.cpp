#include "sim/finding.h"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

namespace warpsim::sim {
namespace {

using Lines = std::vector<std::pair<std::string, std::uint32_t>>;

Lines lines_of(const Finding& finding) {
  Lines lines;
  for (const Site& site : finding.sites) lines.emplace_back(site.source.file, site.source.line);
  std::ranges::sort(lines);
  return lines;
}

}  // namespace

std::string_view name_of(FindingKind kind) {
  constexpr std::array names{"race",      "lockstep-race", "barrier-divergence", "deadlock",
                             "warp-sync", "uninitialized", "out-of-bounds",      "misaligned",
                             "trap",      "step-limit",    "stale-read",         "undefined"};
  return names[static_cast<std::size_t>(kind)];
}

std::string_view name_of(Severity severity) { return severity == Severity::error ? "error" : "warning"; }

void merge_findings(std::vector<Finding>& findings) {
  std::map<std::tuple<std::string, Lines, FindingKind>, Finding> merged;
  for (Finding& finding : findings) {
    const auto [at, is_new] = merged.try_emplace({finding.kernel, lines_of(finding), finding.kind});
    Finding& kept = at->second;
    const std::uint64_t count = finding.count + (is_new ? 0 : kept.count);
    if (is_new || std::tie(finding.severity, finding.cause) < std::tie(kept.severity, kept.cause)) {
      kept = std::move(finding);
    }
    kept.count = count;
  }
  findings.clear();
  for (auto& [key, finding] : merged) {
    const auto& [kernel, lines, kind] = key;
    if (kind == FindingKind::lockstep_race) {
      // Two lines that race between warps are one fault, although they race within a warp too.
      const auto race = merged.find({kernel, lines, FindingKind::race});
      if (race != merged.end() && race->second.severity == Severity::error) continue;
    }
    findings.push_back(finding);
  }
  std::ranges::stable_sort(findings, {}, &Finding::severity);
}

}  // namespace warpsim::sim
