#include "frontend/viewer/survey.h"

#include <algorithm>
#include <bit>
#include <set>
#include <span>

#include "frontend/trace/counts.h"
#include "frontend/trace/lanes.h"

namespace warpsim::viewer {
namespace {

using trace::Event;
using trace::Kind;

constexpr std::size_t most_plain_launches = 8, most_faulty_launches = 16, most_findings = 24, most_sites = 8;
constexpr std::size_t most_warps_shown_whole = 32, first_warps = 4, most_divergent_warps = 12;

/// What has stopped the launch comes first, and warnings last.
int rank_of(const PlacedFinding& placed) {
  constexpr std::array stopping{"out-of-bounds", "misaligned", "trap", "deadlock", "step-limit"};
  const report::Diagnostic& found = placed.finding.diagnostic;
  return found.severity != sim::Severity::error ? 2 : std::ranges::count(stopping, found.kind) != 0 ? 0 : 1;
}

/// The same in each launch that repeats it.
std::string identity_of(const PlacedFinding& placed) {
  const report::Diagnostic& found = placed.finding.diagnostic;
  std::set<std::pair<std::string, std::uint32_t>> lines;
  for (const report::Label& label : found.labels) lines.emplace(label.site.source.file, label.site.source.line);
  std::string identity = found.kind + ' ' + found.kernel;
  for (const auto& [file, line] : lines) identity += ' ' + file + ':' + std::to_string(line);
  return identity;
}

/// Counts one launch, and keeps the warps that are worth showing.
class LaunchCounter {
 public:
  explicit LaunchCounter(const trace::Launch& launch) : survey_{launch} {
    survey_.counts.resize(launch.program->code.size());
  }

  void add(const Event& event) {
    if (is_step(event)) {
      add_step(event);
    } else if (event.kind == Kind::block_end) {
      for (const WarpTally& warp : running_[event.block]) consider(warp);
      running_.erase(event.block);
    } else if (event.kind == Kind::finding) {
      survey_.findings.push_back({event.findings.front(), time_});
    } else if (event.kind == Kind::launch_end) {
      end_launch(event);
    }
  }

  LaunchSurvey finish() && {
    for (const auto& [block, warps] : running_) {
      for (const WarpTally& warp : warps) consider(warp);
    }
    if (survey_.warp_count > most_warps_shown_whole) first_.resize(first_warps);
    for (const WarpTally& warp : first_) survey_.chosen[warp.id] = warp;
    for (const WarpTally& warp : divergent_) survey_.chosen[warp.id] = warp;
    survey_.suppressed =
        std::erase_if(survey_.findings, [](const PlacedFinding& placed) { return placed.finding.is_suppressed; });
    if (survey_.findings.size() > most_findings) {
      std::ranges::stable_sort(survey_.findings, {}, rank_of);
      survey_.findings_left_out = survey_.findings.size() - most_findings;
      survey_.findings.resize(most_findings);
    }
    for (PlacedFinding& placed : survey_.findings)
      placed.steps.resize(std::min(placed.finding.sites.size(), most_sites));
    return std::move(survey_);
  }

 private:
  void add_step(const Event& event) {
    const trace::Launch& launch = survey_.launch;
    time_ = event.time;
    if (event.kind == Kind::step) survey_.counts[event.pc] += trace::flow_of(event, *launch.program);
    std::vector<WarpTally>& warps = running_[event.block];
    warps.resize(launch.warps_per_block());
    WarpTally& warp = warps[event.warp];
    const std::uint64_t active = std::popcount(event.active);
    const auto present =
        std::min<std::uint64_t>(launch.warp_size, launch.block.volume() - event.warp * launch.warp_size);
    warp = {{event.block, event.warp}, warp.issued + 1, warp.lanes + active, warp.idle + present - active};
  }

  void consider(const WarpTally& warp) {
    if (warp.issued == 0) return;
    ++survey_.warp_count;
    if (first_.size() < most_warps_shown_whole) first_.push_back(warp);
    if (warp.idle == 0) return;
    divergent_.insert(std::ranges::upper_bound(divergent_, warp.idle, std::greater{}, &WarpTally::idle), warp);
    if (divergent_.size() > most_divergent_warps) divergent_.pop_back();
  }

  /// The merged findings replace the first occurrences, and take over their times.
  void end_launch(const Event& event) {
    survey_.outcome = event.outcome;
    const std::vector<PlacedFinding> early = std::exchange(survey_.findings, {});
    for (const trace::Finding& finding : event.findings) {
      const auto same = std::ranges::find_if(early, [&](const PlacedFinding& placed) {
        return std::ranges::is_permutation(placed.finding.sites, finding.sites);
      });
      survey_.findings.push_back({finding, same == early.end() ? std::nullopt : same->time});
    }
  }

  LaunchSurvey survey_;
  std::map<std::uint64_t, std::vector<WarpTally>> running_;
  std::vector<WarpTally> first_, divergent_;
  std::uint64_t time_ = 0;
};

bool is_site(const Event& step, const PlacedFinding& placed, const trace::Site& site) {
  const trace::Finding& finding = placed.finding;
  if (step.pc != site.pc || step.block != site.block || step.warp != site.warp) return false;
  if (!trace::has_lane(step.active, site.lane) || (placed.time && step.time > *placed.time)) return false;
  if (!finding.diagnostic.kind.ends_with("race")) return true;
  return std::ranges::any_of(step.accesses, [&](const trace::Access& access) {
    // Two accesses of different widths may overlap without starting at the same byte.
    return access.name == finding.name && trace::has_lane(access.lanes, site.lane) &&
           access.offsets[site.lane] / access.bytes == static_cast<std::uint64_t>(finding.offset) / access.bytes;
  });
}

/// Finds the latest step before each finding that fits each of its sites, and adds the sites' warps to the chosen.
void place_findings(const trace::Selection& selection, Survey& survey) {
  std::map<WarpId, WarpTally> cited;
  LaunchSurvey* launch = nullptr;
  const auto choose_cited = [&] {
    for (const auto& [id, warp] : std::exchange(cited, {})) {
      if (warp.issued != 0) launch->chosen.emplace(id, warp);
    }
  };
  trace::for_each_event(selection, [&](const Event& event, const trace::Reader& reader) {
    if (event.kind == Kind::launch) {
      choose_cited();
      const auto shown = survey.launches.find(reader.launch_number());
      if (shown == survey.launches.end()) return;
      launch = &shown->second;
      for (const PlacedFinding& placed : launch->findings) {
        for (const trace::Site& site : std::span(placed.finding.sites).first(placed.steps.size())) {
          cited[{site.block, site.warp}].id = {site.block, site.warp};
        }
      }
    }
    const auto warp = is_step(event) ? cited.find({event.block, event.warp}) : cited.end();
    if (warp == cited.end()) return;
    for (PlacedFinding& placed : launch->findings) {
      for (std::size_t site = 0; site < placed.steps.size(); ++site) {
        if (is_site(event, placed, placed.finding.sites[site])) placed.steps[site] = warp->second.issued;
      }
    }
    ++warp->second.issued;
    warp->second.lanes += std::popcount(event.active);
  });
  choose_cited();
}

}  // namespace

Survey survey_of(const trace::Selection& selection) {
  Survey survey;
  std::optional<LaunchCounter> counter;
  std::uint64_t number = 0;
  std::size_t plain = 0, faulty = 0;  // Only a launch with a new finding counts as faulty.
  std::set<std::string> known;
  const auto end_launch = [&] {
    if (!counter) return;
    LaunchSurvey launch = std::move(*counter).finish();
    std::uint64_t news = 0;
    for (const PlacedFinding& placed : launch.findings) news += known.insert(identity_of(placed)).second ? 1 : 0;
    if (news == 0 ? plain++ < most_plain_launches : faulty++ < most_faulty_launches) {
      survey.launches.emplace(number, std::move(launch));
    } else {
      survey.findings_left_out += news;
    }
  };
  const auto count = [&](const Event& event, const trace::Reader& reader) {
    if (event.kind != Kind::launch) return counter->add(event);
    end_launch();
    counter.emplace(reader.launch());
    number = reader.launch_number();
    ++survey.launch_count;
  };
  survey.truncated = trace::for_each_event(selection, count, &survey.schedule);
  end_launch();
  if (faulty != 0) place_findings(selection, survey);
  return survey;
}

}  // namespace warpsim::viewer
