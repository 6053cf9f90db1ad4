#include "frontend/debugger/model/timeline.h"

#include <unistd.h>
#include <algorithm>

namespace warpsim::debugger {
namespace {

/// Thrown through the interpreter, to end a run that is no longer wanted.
struct Abandon {};
/// A replay has caught up with the launch.
struct AtFrontier {};

constexpr std::uint64_t first_reach = 128, reach_growth = 6;
/// How many instructions the launch runs in the time that a replay shows one.
constexpr std::uint64_t cost_of_replay = 16;

}  // namespace

Timeline::Timeline(Scene& scene, Breakpoints& breakpoints, Stop stop)
    : scene_(scene), breakpoints_(breakpoints), stop_(std::move(stop)) {}

void Timeline::go_forwards(MomentTest goal) {
  motion_ = Motion::forwards;
  goal_ = std::move(goal);
}

void Timeline::go_backwards(Search search) {
  motion_ = Motion::searching;
  search_ = fresh_search_ = std::move(search);
  reach_ = first_reach;
  destination_ = search_.before.value_or(moment_.tick);
  found_.clear();
  must_run_again_ = true;
}

void Timeline::restart(MomentTest goal) {
  go_forwards(std::move(goal));
  prints_shown_ = 0;
  must_run_again_ = true;
}

void Timeline::leave() {
  motion_ = Motion::leaving;
  // From the last moment the launch costs nothing to finish, and then gives its whole result.
  must_run_again_ = !is_at_last_moment();
}

bool Timeline::is_running(const sim::Site& site) const {
  return site.code == latest_instruction_.code && site.block == latest_instruction_.block &&
         site.warp == latest_instruction_.warp;
}

void Timeline::return_to(std::uint64_t tick, Arrival arrival) {
  motion_ = Motion::returning;
  destination_ = tick;
  arrival_ = arrival;
}

sim::LaunchResult Timeline::run(bool stay) {
  while (true) {
    std::optional<sim::LaunchResult> result = run_once();
    if (result && (!stay || motion_ == Motion::leaving || moment_.tick == 0)) return *result;
    if (result) {
      last_tick_ = moment_.tick;
      return_to(moment_.tick, Arrival::dead_end);
    } else if (motion_ == Motion::leaving) {
      sim::LaunchResult partial{.end = sim::LaunchResult::End::interrupted};
      for (const auto& [tick, finding] : findings_) partial.findings.push_back(finding);
      sim::merge_findings(partial.findings);
      return partial;
    }
  }
}

std::optional<sim::LaunchResult> Timeline::run_once() {
  const Target& target = scene_.target();
  scene_.reset();
  moment_ = {};
  met_.clear();
  ended_blocks_ = prints_ = 0;
  must_run_again_ = false;
  sim::Options options = target.options;
  checkpoints_.clear();
  checkpoints_.are_wanted = !target.shares_memory && motion_ != Motion::searching;
  options.observers = {&checkpoints_};
  options.progress = nullptr;
  options.print = [&](std::string_view text) {
    if (++prints_ <= prints_shown_ || checkpoints_.is_in_fork()) return;
    prints_shown_ = prints_;
    if (target.options.print) target.options.print(text);
  };
  // A fork must never get back into the program.
  const std::unique_ptr<Checkpoints, void (*)(Checkpoints*)> end_fork(&checkpoints_, [](Checkpoints* checkpoints) {
    if (checkpoints->is_in_fork()) _exit(1);
  });
  try {
    return target.run_from_start(options);
  } catch (const Abandon&) {
    return std::nullopt;
  }
}

void Timeline::on_block_start(const sim::BlockView& block) { scene_.blocks[scene_.index_of(block.index())] = &block; }

void Timeline::on_block_end(const sim::BlockView& block) {
  // The last block's end stands for the launch's, because through it memory can still be read.
  if (frontier_) {
    if (frontier_->is_end() && frontier_->tick == moment_.tick + 1) pass(nullptr, nullptr);
  } else if (++ended_blocks_ == scene_.target().launch.grid.volume()) {
    last_tick_ = moment_.tick + 1;
    pass(nullptr, nullptr);
  }
  scene_.blocks.erase(scene_.index_of(block.index()));
}

void Timeline::before_instruction(const sim::WarpEvent& event) {
  instruction_tick_ = moment_.tick + 1;
  latest_instruction_.code = event.code;
  latest_instruction_.block = event.block.index();
  latest_instruction_.warp = event.warp;
  breakpoints_.check_before(scene_, event, moment_.hits);
  pass(&event, nullptr);
}

void Timeline::on_instruction(const sim::WarpEvent& event) {
  if (scene_.is_focused(event)) ++focused_instructions_;
  scene_.learn_types(event);
  breakpoints_.check_after(scene_, event, moment_.hits);
  if (motion_ == Motion::searching && search_.confirms && !found_.empty() && found_.back() == instruction_tick_ &&
      !search_.confirms(event)) {
    found_.pop_back();
  }
}

void Timeline::on_finding(const sim::Finding& finding) {
  if (frontier_) {
    if (const auto known = findings_.find(moment_.tick + 1); known != findings_.end()) pass(nullptr, &known->second);
    return;
  }
  // In an unrolled loop one fault is found at many pairs of instructions, and one stop is enough.
  Lines lines;
  for (const sim::Site& site : finding.sites) lines.emplace_back(site.source.file, site.source.line);
  std::ranges::sort(lines);
  if (!met_.emplace(finding.kind, finding.severity, std::move(lines)).second) return;
  findings_.try_emplace(moment_.tick + 1, finding);
  pass(nullptr, &finding);
}

bool Timeline::take_interrupt() const {
  sim::Progress* progress = scene_.target().options.progress;
  return progress != nullptr && progress->interrupt.load(std::memory_order_relaxed) &&
         progress->interrupt.exchange(false);
}

void Timeline::pass(const sim::WarpEvent* event, const sim::Finding* finding) {
  ++moment_.tick;
  moment_.event = event;
  moment_.finding = finding;
  if (frontier_ && frontier_->tick == moment_.tick && motion_ == Motion::forwards) throw AtFrontier{};
  if (motion_ != Motion::leaving && take_interrupt()) {
    stop_here(Arrival::interrupted);
  } else if (motion_ == Motion::searching) {
    search_here();
  } else if (motion_ == Motion::returning && moment_.tick == destination_) {
    stop_here(arrival_);
  } else if (motion_ == Motion::forwards && goal_(moment_)) {
    stop_here(Arrival::forwards);
  }
  moment_.hits.clear();
}

void Timeline::search_here() {
  if (moment_.tick < destination_) {
    if (search_.fits(moment_)) found_.push_back(moment_.tick);
    // More than are wanted are kept, as the latest may yet fail to be confirmed and the earliest may be a lead-in.
    if (found_.size() > 2 && found_.size() - 2 > search_.count) found_.pop_front();
    return;
  }
  const bool has_enough =
      found_.size() - (frontier_ && search_.needs_lead_in && !found_.empty() ? 1 : 0) >= search_.count;
  if (frontier_ && !has_enough) {
    reach_ *= reach_growth;
    throw Abandon{};
  }
  return_to(has_enough ? found_[found_.size() - search_.count] : 1, has_enough ? Arrival::backwards : Arrival::start);
  throw Abandon{};
}

void Timeline::stop_here(Arrival arrival) {
  do {
    stop_(moment_, std::exchange(arrival, Arrival::forwards));
    take_interrupt();
    focused_instructions_ = 0;
    if (!must_run_again_) return;
    if (frontier_ || !visit_past()) throw Abandon{};
  } while (goal_(moment_));
}

bool Timeline::visit_past() {
  const auto blocks = scene_.blocks;
  frontier_ = moment_;
  bool is_back = false;
  try {
    for (bool may_replay = true; may_replay && (motion_ == Motion::searching || motion_ == Motion::returning);) {
      search_ = fresh_search_;
      found_.clear();
      may_replay = replay_from(destination_ - std::min(destination_, motion_ == Motion::searching ? reach_ : 1));
    }
  } catch (const AtFrontier&) {
    scene_.blocks = blocks;
    moment_.event = frontier_->event;
    moment_.finding = frontier_->finding;
    is_back = true;
  } catch (const Wire::Broken&) {
    // The launch can do without: it starts afresh, and comes to where the replay was.
    if (motion_ == Motion::forwards) return_to(moment_.tick, Arrival::interrupted);
    search_ = fresh_search_;
    found_.clear();
  }
  frontier_.reset();
  return is_back;
}

bool Timeline::replay_from(std::uint64_t tick) {
  // Findings have ticks too, and a replay starts at an instruction.
  while (findings_.contains(tick)) --tick;
  const std::uint64_t instruction = tick - std::distance(findings_.begin(), findings_.lower_bound(tick));
  if (!checkpoints_.reach(instruction) || (frontier_->tick - tick) * cost_of_replay > frontier_->tick) return false;
  scene_.blocks.clear();
  moment_ = {.tick = tick - 1};
  must_run_again_ = false;
  try {
    checkpoints_.replay(instruction, scene_.module(), *this);
  } catch (const Abandon&) {
    return true;
  }
}

}  // namespace warpsim::debugger
