#include "frontend/trace/perfetto.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

#include "frontend/support/text.h"
#include "frontend/trace/json_text.h"
#include "frontend/trace/wording.h"

namespace warpsim::trace {
namespace {

class Timeline {
 public:
  Timeline(const Filter& filter, const Sink& sink) : filter_(filter), sink_(sink) {}

  void add(const Event& event, const Reader& reader) {
    if (event.kind == Kind::launch) {
      close_blocks();
      if (launch_.program != reader.launch().program) source_.emplace(*reader.launch().program);
      launch_ = reader.launch();
      origin_ = latest_;
    } else if (event.kind == Kind::block) {
      start_block(event.block);
    } else if (event.kind == Kind::block_end) {
      for (Track& track : blocks_[event.block]) close_slice(track);
      blocks_.erase(event.block);
    } else if (event.kind == Kind::step || event.kind == Kind::fault) {
      add_step(event, origin_ + reader.warp_of(event).clock - 1);
    } else if (event.kind == Kind::barrier) {
      add_barrier(event, reader.blocks().at(event.block));
    } else if (event.kind == Kind::finding) {
      add_finding(event.findings.front());
    }
  }

  void close_blocks() {
    for (auto& [index, tracks] : blocks_) {
      for (Track& track : tracks) close_slice(track);
    }
    blocks_.clear();
  }

 private:
  /// A warp, with the run of instructions on one line and one set of lanes that is not yet written.
  struct Track {
    std::uint64_t process = 0, thread = 0;
    std::uint64_t start = 0, end = 0;
    Pc pc = 0;
    sim::LaneMask lanes = 0;
  };

  void write(const Track& track, char phase, std::string_view name, std::string_view fields) {
    sink_(fmt::format(R"({}{{"ph":"{}","pid":{},"tid":{},"name":{},{}}})", std::exchange(separator_, ",\n"), phase,
                      track.process, track.thread, json_string(name), fields));
  }

  void name(const Track& track, std::string_view what, const std::string& text) {
    write(track, 'M', what, fmt::format(R"("args":{{"name":{}}})", json_string(text)));
  }

  void start_block(std::uint64_t block) {
    std::vector<Track>& tracks = blocks_[block];
    tracks.assign(launch_.warps_per_block(), {.process = ++ids_, .start = origin_, .end = origin_});
    for (std::uint32_t warp = 0; warp < tracks.size(); ++warp) {
      tracks[warp].thread = ++ids_;
      if (filter_.warps.contains(warp)) name(tracks[warp], "thread_name", fmt::format("warp {}", warp));
    }
    name(tracks.front(), "process_name",
         fmt::format("{} block {}", launch_.kernel, support::coordinates(launch_.grid.coordinates(block))));
  }

  void close_slice(Track& track) {
    if (track.start == track.end) return;
    write(track, 'X', fmt::format("{} {}", describe_line(*launch_.program, track.pc), source_->at(track.pc)),
          fmt::format(R"("cat":"line","ts":{},"dur":{},"args":{{"active lanes":{},"lanes":"{}"}})", track.start,
                      track.end - track.start, std::popcount(track.lanes), support::lane_ranges(track.lanes)));
    track.start = track.end;
  }

  void add_step(const Event& event, std::uint64_t now) {
    Track& track = blocks_.at(event.block)[event.warp];
    const CodeLine &before = launch_.program->code[track.pc], &code = launch_.program->code[event.pc];
    if (track.end != now || track.lanes != event.active || before.line != code.line || before.file != code.file) {
      close_slice(track);
      track.start = now;
    }
    track.pc = event.pc;
    track.lanes = event.active;
    track.end = now + 1;
    latest_ = std::max(latest_, track.end);
  }

  void add_barrier(const Event& event, const std::vector<WarpState>& warps) {
    for (std::uint32_t warp = 0; warp < warps.size(); ++warp) {
      if (event.released[warp] == 0 || !filter_.warps.contains(warp)) continue;
      Track& track = blocks_.at(event.block)[warp];
      close_slice(track);
      const std::uint64_t now = origin_ + warps[warp].clock;
      write(track, 'X', fmt::format("barrier {}", event.barrier),
            fmt::format(R"("cat":"barrier","ts":{},"dur":{})", track.end, now - track.end));
      track.start = track.end = now;
    }
  }

  void add_finding(const Finding& finding) {
    for (const Site& site : finding.sites) {
      const auto block = blocks_.find(site.block);
      if (block == blocks_.end() || !filter_.warps.contains(site.warp)) continue;
      const Track& track = block->second[site.warp];
      write(track, 'i', fmt::format("{}: {}", finding.diagnostic.kind, finding.diagnostic.headline),
            fmt::format(R"("cat":"finding","s":"t","ts":{})", track.end));
    }
  }

  const Filter& filter_;
  const Sink& sink_;
  Launch launch_;
  std::optional<SourceText> source_;
  std::map<std::uint64_t, std::vector<Track>> blocks_;
  std::uint64_t origin_ = 0, latest_ = 0, ids_ = 0;
  std::string_view separator_;
};

}  // namespace

bool write_perfetto(const Selection& selection, const Sink& sink) {
  Timeline timeline(selection.filter, sink);
  sink("{\"traceEvents\":[\n");
  const bool truncated =
      for_each_event(selection, [&](const Event& event, const Reader& reader) { timeline.add(event, reader); });
  timeline.close_blocks();
  sink("\n]}\n");
  return truncated;
}

}  // namespace warpsim::trace
