#include "frontend/viewer/excerpt.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/support/text.h"
#include "frontend/trace/json_text.h"
#include "frontend/trace/lanes.h"

namespace warpsim::viewer {
namespace {

using trace::Event;
using trace::json_list;
using trace::Kind;

/// A longer warp cannot be shown whole anyway, and is easier to explore in short pieces.
constexpr std::uint64_t most_steps_shown_whole = 20'000, steps_of_a_piece = 2'000;
constexpr std::uint64_t steps_before_anchor = 60;
constexpr std::size_t most_stack_entries = 80;

/// The lanes' texts with spaces between, or one of them if they agree.
template <class Format>
std::string lane_texts(const trace::LaneBits& bits, sim::LaneMask lanes, Format format) {
  const std::uint64_t first = bits[*trace::lanes_of(lanes)];
  std::vector<std::string> texts;
  bool uniform = true;
  for (const unsigned lane : trace::lanes_of(lanes)) {
    texts.push_back(format(bits[lane]));
    uniform = uniform && bits[lane] == first;
  }
  return "\"" + (uniform ? texts.front() : support::join(texts, " ")) + "\"";
}

std::string values_json(const Event& event, const trace::Program& program) {
  std::vector<std::string> values;
  for (std::size_t index = 0; index < event.values.size(); ++index) {
    const isa::Type type = program.code[event.pc].results[index].type;
    values.push_back(lane_texts(event.values[index], event.executed,
                                [&](std::uint64_t bits) { return trace::format_value(bits, type); }));
  }
  return json_list(values);
}

std::string access_json(const trace::Access& access) {
  constexpr unsigned bytes_across_banks = 128;
  return fmt::format(
      R"({{"action":"{}","space":"{}","name":{},"skew":{},"element":{},"bytes":{},"part":{},"mask":"{:x}","offsets":{}}})",
      trace::word_for(trace::action_names, access.action), trace::word_for(trace::space_names, access.space),
      trace::json_string(access.name), access.base % bytes_across_banks, access.element_bytes, access.bytes,
      access.part, access.lanes,
      lane_texts(access.offsets, access.lanes, [](std::uint64_t at) { return std::to_string(at); }));
}

/// The running path's pc is that of the step, and is left out so that many steps share one stack.
std::string stack_json(const std::vector<trace::StackEntry>& stack) {
  std::vector<std::string> entries;
  for (std::size_t place = 0; place < stack.size(); ++place) {
    if (place != 0 && place + most_stack_entries < stack.size()) continue;
    const trace::StackEntry& entry = stack[place];
    entries.push_back(
        fmt::format(R"({{"depth":{},"pc":{},"rejoin":{},"mask":"{:x}","calls":{},"waiting":"{}","barrier":{}}})",
                    place + 1, place + 1 == stack.size() ? "null" : std::to_string(entry.pc),
                    entry.reconvergence ? std::to_string(*entry.reconvergence) : "null", entry.mask, entry.call_depth,
                    trace::word_for(trace::waiting_names, entry.waiting), entry.barrier));
  }
  return json_list(entries);
}

}  // namespace

WarpExcerpt::WarpExcerpt(std::set<std::uint64_t> anchors, std::uint64_t issued, std::size_t bytes)
    : anchors_(std::move(anchors)), window_steps_(issued <= most_steps_shown_whole ? issued : steps_of_a_piece) {
  // The start gets half; what it leaves over goes to the later windows.
  window_bytes_ = static_cast<std::int64_t>(anchors_.empty() ? 0 : bytes / 2 / anchors_.size());
  bytes_left_ = static_cast<std::int64_t>(anchors_.empty() ? bytes : bytes / 2);
  steps_left_ = window_steps_;
}

void WarpExcerpt::add(const Event& event, const trace::Program& program, const trace::WarpState& state) {
  state_ = state;
  if (event.kind == Kind::result) add_late_values(event, program);
  if (event.kind != Kind::step && event.kind != Kind::fault) return;
  const auto opened = seen_ == 0 ? std::distance(anchors_.begin(), anchors_.upper_bound(steps_before_anchor))
                                 : static_cast<std::ptrdiff_t>(anchors_.count(seen_ + steps_before_anchor));
  if (opened != 0) {
    bytes_left_ += opened * window_bytes_;
    steps_left_ = window_steps_;
  }
  if ((bytes_left_ > 0 && steps_left_ > 0) || anchors_.contains(seen_)) add_step(event, program);
  ++seen_;
}

std::string WarpExcerpt::step_start(std::uint64_t clock, trace::Pc pc, sim::LaneMask active) {
  const auto [stack, is_new] = stacks_.emplace(stack_json(state_.stack), stacks_.size());
  if (is_new) bytes_left_ -= std::ssize(stack->first);
  return fmt::format(R"({{"n":{},"clock":{},"pc":{},"stack":{},"active":"{:x}")", seen_, clock, pc, stack->second,
                     active);
}

void WarpExcerpt::add_step(const Event& event, const trace::Program& program) {
  std::string json = step_start(state_.clock - 1, event.pc, event.active);
  if (event.executed != event.active) json += fmt::format(R"(,"executed":"{:x}")", event.executed);
  if (event.kind == Kind::fault) json += R"(,"state":"fault")";
  if (!event.values.empty()) json += R"(,"values":)" + values_json(event, program);
  std::vector<std::string> accesses;
  for (const trace::Access& access : event.accesses) accesses.push_back(access_json(access));
  if (!accesses.empty()) json += R"(,"accesses":)" + json_list(accesses);
  if (event.pipeline) json += R"(,"pipeline":)" + event.pipeline->json();
  bytes_left_ -= std::ssize(json) + 2;
  steps_left_ -= steps_left_ > 0 ? 1 : 0;
  steps_.push_back({event.time, std::move(json)});
}

void WarpExcerpt::add_late_values(const Event& event, const trace::Program& program) {
  const auto step = std::ranges::lower_bound(steps_, event.time, {}, &Step::time);
  if (step == steps_.end() || step->time != event.time || event.values.empty()) return;
  step->late_values.push_back(
      fmt::format(R"({{"mask":"{:x}","values":{}}})", event.executed, values_json(event, program)));
  bytes_left_ -= std::ssize(step->late_values.back());
}

std::string WarpExcerpt::finish() && {
  if (!state_.stack.empty()) {
    const trace::StackEntry& top = state_.stack.back();
    steps_.push_back({0, step_start(state_.clock, top.pc, top.mask) + R"(,"state":"left")"});
  }
  std::vector<std::string> stacks(stacks_.size()), steps;
  for (const auto& [json, number] : stacks_) stacks[number] = json;
  for (const Step& step : steps_) {
    steps.push_back(step.json + (step.late_values.empty() ? "" : R"(,"late":)" + json_list(step.late_values)) + "}");
  }
  return fmt::format(R"("stacks":{},"steps":{})", json_list(stacks), json_list(steps));
}

void BarrierChart::add(const Event& event, const std::vector<trace::WarpState>& warps) {
  rows_.resize(warps.size());
  if (!complete_) return;
  if (event.kind == Kind::barrier) return add_release(event, warps);
  Row& row = rows_[event.warp];
  const std::vector<trace::StackEntry>& stack = warps[event.warp].stack;
  row.end = warps[event.warp].clock;
  if (event.kind == Kind::step) {
    constexpr std::size_t most_exits = 4;
    time_ = event.time;
    row.pc = event.pc;
    sim::LaneMask lanes = event.active;
    for (const trace::StackEntry& entry : stack) lanes |= entry.mask;
    if (const sim::LaneMask gone = std::exchange(row.lanes, lanes) & ~lanes; gone != 0 && row.exits.size() < most_exits)
      row.exits.push_back(fmt::format(R"({{"clock":{},"mask":"{:x}"}})", row.end - 1, gone));
  }
  const auto waiting = std::ranges::find(stack, sim::Waiting::barrier, &trace::StackEntry::waiting);
  row.state = stack.empty() ? "exited" : waiting != stack.end() ? "waiting" : "running";
  if (waiting != stack.end()) row.barrier = waiting->barrier;
}

void BarrierChart::add_release(const Event& event, const std::vector<trace::WarpState>& warps) {
  const auto first = std::ranges::find_if(event.released, [](sim::LaneMask lanes) { return lanes != 0; });
  if (first == event.released.end()) return;
  if (releases_.size() >= most_releases_) {
    complete_ = focus_ && time_ <= *focus_ && !releases_.empty();
    if (!complete_) return;
    start_ = releases_.front().first;
    releases_.pop_front();
    ++skipped_;
  }
  std::uint64_t now = 0;
  for (std::size_t warp = 0; warp < warps.size(); ++warp) {
    Row& row = rows_[warp];
    while (!row.spans.empty() && row.spans.front()[2] <= start_) row.spans.pop_front();
    if (event.released[warp] == 0) continue;
    now = warps[warp].clock;
    row.spans.push_back({row.start, row.end, now});
    row.start = row.end = now;
  }
  const std::size_t warp = first - event.released.begin();
  releases_.emplace_back(now,
                         fmt::format(R"({{"clock":{},"barrier":{},"pc":{}}})", now, event.barrier, rows_[warp].pc));
}

std::string BarrierChart::finish() && {
  std::vector<std::string> rows, releases;
  for (Row& row : rows_) {
    row.spans.push_back({row.start, row.end, row.end});
    std::vector<std::string> spans;
    for (const auto& [start, arrival, release] : row.spans)
      spans.push_back(fmt::format("[{},{},{}]", start, arrival, release));
    rows.push_back(fmt::format(R"({{"spans":{},"state":"{}","pc":{},"barrier":{},"exits":{}}})", json_list(spans),
                               row.state, row.pc, row.barrier, json_list(row.exits)));
  }
  for (auto& [clock, json] : releases_) releases.push_back(std::move(json));
  return fmt::format(R"("releases":{},"warps":{},"skipped":{},"start":{},"complete":{})", json_list(releases),
                     json_list(rows), skipped_, start_, complete_);
}

}  // namespace warpsim::viewer
