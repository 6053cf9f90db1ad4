#include "frontend/debugger/model/goals.h"

#include <algorithm>

#include "frontend/debugger/model/frames.h"
#include "frontend/trace/lanes.h"

namespace warpsim::debugger::goals {
namespace {

struct SourcePosition {
  SourcePosition(const Scene& scene, const sim::StackEntry& path)
      : file(scene.code(path.pc).file),
        line(scene.code(path.pc).line),
        depth(path.call_depth, scene.inlined_frames(path.pc).size()),
        is_prologue(path.pc.instruction < prologue_length(scene, path.pc.function)) {}

  using Depth = std::pair<std::uint32_t, std::size_t>;  ///< Of real calls, then of inlined ones.
  static constexpr Depth in_kernel{0, 1};

  std::uint32_t file, line;
  Depth depth;
  bool is_prologue;
};

bool ends_stride(const Scene& scene, Stride stride, const SourcePosition& from, const SourcePosition& to) {
  if (stride == Stride::instruction) return true;
  if (to.line == 0 || to.is_prologue) return false;
  if (stride == Stride::out_of_function) return to.depth < from.depth;
  if (to.depth > from.depth) return stride == Stride::line && scene.program().files[to.file].text.has_value();
  return to.line != from.line || to.file != from.file;
}

bool touches(const sim::WarpEvent& event, unsigned lane, const sim::MemoryPlace& wanted) {
  return std::ranges::any_of(event.accesses, [&](const sim::LaneAccesses& access) {
    const auto place =
        trace::has_lane(access.lanes, lane) ? event.block.place_of(access.addresses[lane]) : std::nullopt;
    return place && place->name == wanted.name && place->offset < wanted.offset + wanted.access_bytes &&
           wanted.offset < place->offset + access.bytes;
  });
}

}  // namespace

MomentTest stepping(const Scene& scene, const Timeline& timeline, Stride stride, std::uint64_t count) {
  SourcePosition from(scene, scene.running_path());
  if (stride == Stride::out_of_function && from.depth == SourcePosition::in_kernel) {
    throw CommandError("the warp is in no function but the kernel; use `continue`");
  }
  return [&scene, &timeline, stride, count, from](const Moment& moment) mutable {
    if (moment.event == nullptr) return true;
    if (timeline.focused_instructions() == 0) return false;
    const bool is_hit = std::ranges::any_of(moment.hits, [&](const Hit& hit) {
      return hit.focus.block == scene.focus.block && hit.focus.warp == scene.focus.warp;
    });
    if (is_hit && stride != Stride::instruction) return true;
    if (!scene.is_focused(*moment.event)) return scene.stack(scene.focus.warp).empty();
    const SourcePosition here(scene, scene.running_path());
    if (!ends_stride(scene, stride, from, here)) return false;
    from = here;
    return --count == 0;
  };
}

MomentTest continuing(std::uint64_t count, bool stop_at_end) {
  return [count, stop_at_end](const Moment& moment) mutable {
    return moment.finding != nullptr || (!moment.hits.empty() && --count == 0) || (stop_at_end && moment.is_end());
  };
}

Search stepping_back(const Scene& scene, Stride stride, std::uint64_t count) {
  const bool has_exited = scene.stack(scene.focus.warp).empty();
  const auto deepest = has_exited ? SourcePosition::in_kernel : SourcePosition(scene, scene.running_path()).depth;
  auto fits = [&scene, stride, deepest, latest = std::optional<SourcePosition>()](const Moment& moment) mutable {
    if (moment.event == nullptr || !scene.is_focused(*moment.event)) return false;
    if (stride == Stride::instruction) return true;
    const SourcePosition here(scene, scene.running_path());
    const bool is_passed_over =
        here.depth > deepest && (stride != Stride::line || !scene.program().files[here.file].text);
    if (here.line == 0 || is_passed_over) return false;
    const std::optional<SourcePosition> before = std::exchange(latest, here);
    return !before || before->line != here.line || before->file != here.file;
  };
  return {.fits = std::move(fits), .count = count, .needs_lead_in = stride != Stride::instruction};
}

Search continuing_back(std::uint64_t count) {
  return {.fits = [](const Moment& moment) { return moment.finding != nullptr || !moment.hits.empty(); },
          .count = count};
}

Search origin_of(const Scene& scene, const Value& value, unsigned& lane) {
  const Focus owner = scene.focus;
  lane = owner.lane;
  if (!value.address) {
    if (!value.in_register)
      throw CommandError("that value is computed, and kept nowhere; name a variable or an element");
    const std::uint32_t function = chosen_frame(scene).value().pc.function;
    return {
        .fits = [&scene, owner, function,
                 name = scene.module().functions[function].registers[*value.in_register].name](const Moment& moment) {
          const sim::WarpEvent* const event = moment.event;
          return event != nullptr && scene.is_focused(*event) && event->code.function == function &&
                 trace::has_lane(event->executed, owner.lane) &&
                 std::ranges::count(scene.code(event->code).results, name, &trace::Result::name) != 0;
        }};
  }
  const sim::Address begin = *value.address, end = begin + value.type->bytes;
  const isa::Space space = sim::space_of(begin);
  const bool is_own = space == isa::Space::local || space == isa::Space::param;
  Search search;
  search.fits = [&scene, owner, is_own, space](const Moment& moment) {
    if (moment.event == nullptr || moment.event->instruction.category() == isa::Category::compute) return false;
    return is_own ? scene.is_focused(*moment.event)
                  : space != isa::Space::shared || scene.index_of(moment.event->block.index()) == owner.block;
  };
  search.confirms = [&lane, owner, is_own, begin, end](const sim::WarpEvent& event) {
    bool is_written = false;
    for (const sim::LaneAccesses& access : event.accesses) {
      for (const unsigned writer : trace::lanes_of(access.action == sim::Action::reads ? 0 : access.lanes)) {
        if (access.addresses[writer] >= end || access.addresses[writer] + access.bytes <= begin ||
            (is_own && writer != owner.lane))
          continue;
        lane = writer;
        is_written = true;
      }
    }
    return is_written;
  };
  return search;
}

Search site_of(const sim::Finding& finding, std::size_t site_index, std::uint64_t tick) {
  const sim::Site site = finding.sites[site_index];
  Search search{.before = tick};
  search.fits = [site](const Moment& moment) {
    const sim::WarpEvent* event = moment.event;
    return event != nullptr && event->code == site.code && event->warp == site.warp &&
           trace::has_lane(event->active, site.lane) && event->block.index() == site.block;
  };
  if (finding.place && (finding.kind == sim::FindingKind::race || finding.kind == sim::FindingKind::lockstep_race)) {
    search.confirms = [site, place = *finding.place](const sim::WarpEvent& event) {
      return touches(event, site.lane, place);
    };
  }
  return search;
}

}  // namespace warpsim::debugger::goals
