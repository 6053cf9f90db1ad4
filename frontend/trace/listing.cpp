#include "frontend/trace/listing.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "frontend/report/render.h"
#include "frontend/support/text.h"
#include "frontend/trace/lanes.h"
#include "frontend/trace/notation.h"
#include "frontend/trace/wording.h"

namespace warpsim::trace {
namespace {

/// Rows are held back so that each warp's stand together, but no more of them than this.
constexpr std::size_t most_held_bytes = std::size_t{16} << 20;

class Listing {
 public:
  Listing(const Filter& filter, const ListingOptions& options, const Sink& sink)
      : filter_(filter), options_(options), sink_(sink) {}

  void add(const Event& event, const Reader& reader) {
    if (event.kind == Kind::launch) {
      start_launch(reader);
    } else if (event.kind == Kind::launch_end) {
      end_launch(event);
    } else if (event.kind == Kind::block_end) {
      flush(held_.lower_bound({event.block, 0}), held_.lower_bound({event.block + 1, 0}));
    } else if (event.kind == Kind::barrier) {
      add_barrier(event);
    } else if (event.kind == Kind::finding) {
      add_finding(event.findings.front());
    } else if (event.is_instruction()) {
      add_instruction(event);
    } else if (event.is_stack_change()) {
      add_stack_change(event);
    }
    if (held_bytes_ > most_held_bytes) flush();
  }

  void flush() { flush(held_.begin(), held_.end()); }
  bool has_rows() const { return has_rows_; }

 private:
  using WarpKey = std::pair<std::uint64_t, std::uint32_t>;
  struct Rows {
    std::string text;
    std::string latest_line;
  };
  using Held = std::map<WarpKey, Rows>;

  void start_launch(const Reader& reader) {
    flush();
    if (launch_.program != reader.launch().program) source_.emplace(*reader.launch().program);
    launch_ = reader.launch();
    sink_(support::terminal_safe(fmt::format("launch {}, {}", reader.launch_number(), describe_launch(launch_))));
    sink_("\nlanes, from lane 0:  # runs   - its guard is false (at a branch: falls through)   . is elsewhere\n");
    if (options_.interleaved) sink_(heading());
  }

  void end_launch(const Event& event) {
    flush();
    if (event.outcome != "finished")
      sink_(fmt::format("\nThe launch was {}.\n", support::terminal_safe(event.outcome)));
    if (filter_.events != 0 && (filter_.events & Filter::finding) == 0) return;
    for (const Finding& finding : event.findings) sink_("\n" + report::render(finding.diagnostic, options_.colour));
  }

  std::string heading() const {
    return fmt::format("{}{:>8}  {:<{}}  {:>5}  {:>5}  {:<42}  {}\n", options_.interleaved ? "   block warp" : "",
                       "time", "lanes", lanes_width(), "depth", "pc", "instruction", "source");
  }
  unsigned lanes_width() const { return std::max(launch_.warp_size, 5U); }

  void flush(Held::iterator begin, Held::iterator end) {
    for (auto warp = begin; warp != end; ++warp) {
      if (warp->second.text.empty()) continue;
      sink_(fmt::format("\n{}\n{}", describe_warp(launch_, warp->first.first, warp->first.second), heading()));
      sink_(warp->second.text);
      held_bytes_ -= warp->second.text.size();
    }
    held_.erase(begin, end);
  }

  /// Those of `lanes` that are being followed.
  sim::LaneMask followed(std::uint32_t warp, sim::LaneMask lanes) const {
    if (!options_.thread) return lanes;
    const std::uint64_t thread = linear_index(*options_.thread, launch_.block);
    const bool is_here = is_inside(*options_.thread, launch_.block) && thread / launch_.warp_size == warp;
    return is_here ? lanes & lane_bit(thread % launch_.warp_size) : 0;
  }

  void add_row(WarpKey warp, std::string_view time, std::string_view lanes, std::string_view rest) {
    has_rows_ = true;
    const std::string row =
        fmt::format("{:>8}  {:<{}}  {}\n", time, lanes, lanes_width(), support::terminal_safe(rest));
    if (options_.interleaved) return sink_(fmt::format("{:>8} {:>4}{}", warp.first, warp.second, row));
    held_[warp].text += row;
    held_bytes_ += row.size();
  }

  void add_note(WarpKey warp, std::string_view note) { add_row(warp, "", "", fmt::format("{:16}{}", "", note)); }

  void add_instruction(const Event& event) {
    const WarpKey warp{event.block, event.warp};
    if (followed(event.warp, event.active) == 0) return;
    if (event.kind != Kind::result) {
      std::string source = describe_line(*launch_.program, event.pc);
      if (std::exchange(held_[warp].latest_line, source) != source && !source_->at(event.pc).empty()) {
        source += fmt::format("  {:.160}", source_->at(event.pc));
      }
      add_row(
          warp, std::to_string(event.time), draw_lanes(event.active, event.executed, launch_.warp_size),
          fmt::format("{:>5}  {:>5}  {:<42}  {}", event.depth, event.pc, launch_.program->code[event.pc].text, source));
    }
    if (event.kind == Kind::fault) add_note(warp, "faults");
    if (options_.values || options_.thread) add_effects(event);
    if (!options_.values || !event.pipeline) return;
    for (const std::string& line : event.pipeline->describe(*launch_.program)) add_note(warp, line);
  }

  void add_effects(const Event& event) {
    std::vector<std::string> effects;
    for (const Access& access : event.accesses) {
      const sim::LaneMask lanes = followed(event.warp, access.lanes);
      if (lanes != 0) effects.push_back(summarise_access(access, lanes));
    }
    const sim::LaneMask lanes = followed(event.warp, event.executed);
    for (std::size_t index = 0; lanes != 0 && index < event.values.size(); ++index) {
      const Result& result = launch_.program->code[event.pc].results[index];
      effects.push_back(describe_result(result, summarise_values(event.values[index], lanes, result.type)));
    }
    const std::string origin = event.kind == Kind::result ? fmt::format("from pc {}: ", event.pc) : "";
    if (!effects.empty()) add_note({event.block, event.warp}, origin + support::join(effects, "; "));
  }

  std::string place(Pc pc) const {
    const Program& program = *launch_.program;
    if (program.code[pc].file != program.code[0].file) return fmt::format("pc {} ({})", pc, describe_line(program, pc));
    return fmt::format("pc {} (line {})", pc, program.code[pc].line);
  }

  void add_stack_change(const Event& event) {
    const StackEntry& entry = event.entry;
    if (followed(event.warp, entry.mask) == 0) return;
    const WarpKey warp{event.block, event.warp};
    const std::string lanes = support::lanes_named(entry.mask);
    if (event.kind == Kind::pop) return add_note(warp, "pop " + lanes);
    if (event.kind == Kind::push) {
      const std::string until = entry.reconvergence ? ", to rejoin at " + place(*entry.reconvergence) : "";
      add_note(warp, fmt::format("push {} at {}{}", lanes, place(entry.pc), until));
    }
    if (entry.waiting == sim::Waiting::barrier)
      add_note(warp, fmt::format("wait at barrier {}: {}", entry.barrier, lanes));
    if (entry.waiting == sim::Waiting::lanes) add_note(warp, "wait for other lanes: " + lanes);
  }

  void add_barrier(const Event& event) {
    for (std::uint32_t warp = 0; warp < event.released.size(); ++warp) {
      if (followed(warp, event.released[warp]) == 0 || !filter_.warps.contains(warp)) continue;
      add_note({event.block, warp},
               fmt::format("barrier {} releases {}", event.barrier, support::lanes_named(event.released[warp])));
    }
  }

  void add_finding(const Finding& finding) {
    std::vector<WarpKey> told;
    for (const Site& site : finding.sites) {
      const WarpKey warp{site.block, site.warp};
      if (!filter_.passes_warp(launch_, site.block, site.warp) || followed(site.warp, lane_bit(site.lane)) == 0 ||
          std::ranges::count(told, warp) != 0) {
        continue;
      }
      told.push_back(warp);
      const report::Diagnostic& found = finding.diagnostic;
      add_note(warp, fmt::format("{}[{}]: {}", sim::name_of(found.severity), found.kind, found.headline));
    }
  }

  const Filter& filter_;
  const ListingOptions& options_;
  const Sink& sink_;
  Launch launch_;
  std::optional<SourceText> source_;
  Held held_;
  std::size_t held_bytes_ = 0;
  bool has_rows_ = false;
};

}  // namespace

bool write_listing(const Selection& selection, const ListingOptions& options, const Sink& sink) {
  Listing listing(selection.filter, options, sink);
  const bool truncated =
      for_each_event(selection, [&](const Event& event, const Reader& reader) { listing.add(event, reader); });
  listing.flush();
  if (!listing.has_rows()) sink("\nNo recorded instruction matches.\n");
  return truncated;
}

}  // namespace warpsim::trace
