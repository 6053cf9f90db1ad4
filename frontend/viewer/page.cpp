#include "frontend/viewer/page.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/support/text.h"
#include "frontend/trace/event_writer.h"
#include "frontend/trace/json_text.h"
#include "frontend/viewer/excerpt.h"
#include "frontend/viewer/page_template.h"
#include "frontend/viewer/survey.h"

namespace warpsim::viewer {
namespace {

using trace::json_list;
using trace::json_string;

/// For the code, its counts and the steps. The rest of 10 MB is for the template, findings and barrier charts.
constexpr std::size_t page_bytes = 7'500'000, least_step_bytes = 1'000'000, count_bytes = 16;
constexpr std::size_t most_releases = 48, barrier_chart_spans = 50'000;

struct Gathered {
  std::map<WarpId, WarpExcerpt> warps;
  std::map<std::uint64_t, BarrierChart> blocks;
};

/// The most steps that any one warp may claim bytes for, so that short warps are whole and long ones share the rest.
std::uint64_t fair_steps(std::vector<std::uint64_t> issued, std::size_t bytes) {
  constexpr std::size_t bytes_of_a_large_step = 400;
  std::ranges::sort(issued);
  std::uint64_t left = bytes / bytes_of_a_large_step;
  for (std::size_t index = 0; index < issued.size(); ++index) {
    const std::uint64_t share = left / (issued.size() - index);
    if (issued[index] > share) return std::max<std::uint64_t>(share, 1);
    left -= issued[index];
  }
  return issued.empty() ? 1 : issued.back();
}

std::set<std::uint64_t> anchors_of(const LaunchSurvey& launch, const WarpTally& warp) {
  std::set<std::uint64_t> anchors{warp.issued - 1};
  for (const PlacedFinding& placed : launch.findings) {
    for (std::size_t index = 0; index < placed.steps.size(); ++index) {
      const trace::Site& site = placed.finding.sites[index];
      if (placed.steps[index] && WarpId{site.block, site.warp} == warp.id) anchors.insert(*placed.steps[index]);
    }
  }
  return anchors;
}

/// Of the first one that cites the block.
std::optional<std::uint64_t> time_of_finding(const LaunchSurvey& launch, std::uint64_t block) {
  for (const PlacedFinding& placed : launch.findings) {
    if (std::ranges::count(placed.finding.sites, block, &trace::Site::block) != 0)
      return placed.time.value_or(UINT64_MAX);
  }
  return std::nullopt;
}

std::map<std::uint64_t, Gathered> share_out(const Survey& survey, std::size_t bytes) {
  std::vector<std::uint64_t> issued;
  std::size_t chart_rows = 1;
  for (const auto& [number, launch] : survey.launches) {
    std::set<std::uint64_t> blocks;
    for (const auto& [id, warp] : launch.chosen) {
      issued.push_back(warp.issued);
      blocks.insert(id.block);
    }
    chart_rows += blocks.size() * launch.launch.warps_per_block();
  }
  const std::uint64_t fair = fair_steps(issued, bytes);
  std::uint64_t claimed = 0;
  for (const std::uint64_t steps : issued) claimed += std::min(steps, fair);
  std::map<std::uint64_t, Gathered> gathered;
  for (const auto& [number, launch] : survey.launches) {
    Gathered& into = gathered[number];
    for (const auto& [id, warp] : launch.chosen) {
      into.warps.try_emplace(id, anchors_of(launch, warp), warp.issued, bytes * std::min(warp.issued, fair) / claimed);
      into.blocks.try_emplace(id.block, std::min(most_releases, barrier_chart_spans / chart_rows),
                              time_of_finding(launch, id.block));
    }
  }
  return gathered;
}

void gather(const trace::Selection& selection, std::map<std::uint64_t, Gathered>& gathered) {
  trace::for_each_event(selection, [&](const trace::Event& event, const trace::Reader& reader) {
    const bool is_of_warp = event.is_instruction() || event.is_stack_change();
    const auto launch = gathered.find(reader.launch_number());
    if (launch == gathered.end() || (!is_of_warp && event.kind != trace::Kind::barrier)) return;
    const auto block = launch->second.blocks.find(event.block);
    if (block == launch->second.blocks.end()) return;
    block->second.add(event, reader.blocks().at(event.block));
    const auto warp = launch->second.warps.find({event.block, event.warp});
    if (is_of_warp && warp != launch->second.warps.end()) {
      warp->second.add(event, *reader.launch().program, reader.warp_of(event));
    }
  });
}

std::string finding_json(const PlacedFinding& placed, const trace::Launch& launch) {
  const report::Diagnostic& found = placed.finding.diagnostic;
  std::vector<std::string> sites, notes;
  for (std::size_t index = 0; index < placed.steps.size(); ++index) {
    const trace::Site& site = placed.finding.sites[index];
    sites.push_back(fmt::format(R"({{"text":{},"block":"{}","warp":{},"lane":{},"pc":{},"step":{}}})",
                                json_string(found.labels[index].text),
                                support::coordinates(launch.grid.coordinates(site.block)), site.warp, site.lane,
                                site.pc, placed.steps[index] ? std::to_string(*placed.steps[index]) : "null"));
  }
  for (const std::string& note : found.notes) notes.push_back(json_string(note));
  return fmt::format(R"({{"severity":"{}","kind":{},"headline":{},"notes":{},"help":{},"sites":{}}})",
                     sim::name_of(found.severity), json_string(found.kind), json_string(found.headline),
                     json_list(notes), json_string(found.help), json_list(sites));
}

std::string launch_json(std::uint64_t number, const LaunchSurvey& survey, Gathered&& gathered, std::size_t program) {
  const trace::Launch& launch = survey.launch;
  const auto block_name = [&](std::uint64_t block) { return support::coordinates(launch.grid.coordinates(block)); };
  std::vector<std::string> counts, warps, blocks, findings;
  for (const sim::FlowCounts& flow : survey.counts) {
    counts.push_back(
        fmt::format("[{},{},{}]", flow.warp_instructions, flow.lane_instructions, flow.divergent_branches));
  }
  for (auto& [id, excerpt] : gathered.warps) {
    const WarpTally& tally = survey.chosen.at(id);
    warps.push_back(fmt::format(R"({{"block":"{}","warp":{},"issued":{},"lanes":{},{}}})", block_name(id.block),
                                id.warp, tally.issued, tally.lanes, std::move(excerpt).finish()));
  }
  for (auto& [block, chart] : gathered.blocks) {
    blocks.push_back(fmt::format(R"({{"block":"{}",{}}})", block_name(block), std::move(chart).finish()));
  }
  for (const PlacedFinding& placed : survey.findings) findings.push_back(finding_json(placed, launch));
  return fmt::format(
      R"({{"number":{},"kernel":{},"grid":"{}","block":"{}","warpSize":{},"model":"{}","filtered":{},)"
      R"("outcome":{},"program":{},"warpCount":{},"findingsLeftOut":{},"suppressed":{},"threads":{},"counts":{},"warps":{},)"
      R"("blocks":{},"findings":{}}})",
      number, json_string(launch.kernel), support::coordinates(launch.grid), support::coordinates(launch.block),
      launch.warp_size, trace::word_for(trace::model_names, launch.model), launch.filtered, json_string(survey.outcome),
      program, survey.warp_count, survey.findings_left_out, survey.suppressed, launch.block.volume(), json_list(counts),
      json_list(warps), json_list(blocks), json_list(findings));
}

std::string schedule_json(const trace::Schedule& schedule) {
  std::vector<std::string> work, findings;
  std::ranges::transform(schedule.work(), std::back_inserter(work), trace::work_line);
  std::ranges::transform(schedule.findings(), std::back_inserter(findings), trace::program_finding_line);
  return fmt::format(R"({{"workCount":{},"work":{},"findings":{}}})", schedule.work_count(), json_list(work),
                     json_list(findings));
}

/// With no `<` in it, nothing in the data can end its script element.
std::string embeddable(std::string_view json) {
  const std::vector<std::string_view> parts = support::split(json, '<');
  return support::join({parts.begin(), parts.end()}, "\\u003c");
}

}  // namespace

Page page_of(const trace::Selection& selection) {
  Survey survey = survey_of(selection);
  if (survey.launches.empty() && survey.schedule.findings().empty())
    throw isa::InputError(fmt::format("{} holds no launch to show", selection.path));

  std::map<const trace::Program*, std::size_t> program_numbers;
  std::vector<std::string> programs, launches;
  std::size_t bytes = page_bytes;
  for (auto& [number, launch] : survey.launches) {
    launch.launch.filtered = launch.launch.filtered || !selection.filter.passes_everything();
    bytes -= std::min(bytes - least_step_bytes, launch.counts.size() * count_bytes);
    if (!program_numbers.emplace(launch.launch.program.get(), programs.size()).second) continue;
    programs.push_back(embeddable(trace::program_line(*launch.launch.program, programs.size())));
    bytes -= std::min(bytes - least_step_bytes, programs.back().size());
  }
  std::map<std::uint64_t, Gathered> gathered = share_out(survey, bytes);
  gather(selection, gathered);
  for (const auto& [number, launch] : survey.launches) {
    const std::size_t program = program_numbers.at(launch.launch.program.get());
    launches.push_back(embeddable(launch_json(number, launch, std::move(gathered.at(number)), program)));
  }

  constexpr std::string_view marker = "{{data}}";
  std::string html(page_template());
  html.replace(
      html.find(marker), marker.size(),
      fmt::format(
          R"({{"launchCount":{},"findingsLeftOut":{},"truncated":{},"programs":{},"launches":{},"schedule":{}}})",
          survey.launch_count, survey.findings_left_out, survey.truncated, json_list(programs), json_list(launches),
          embeddable(schedule_json(survey.schedule))));
  return {std::move(html), survey.truncated};
}

}  // namespace warpsim::viewer
