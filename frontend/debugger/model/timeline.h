#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "frontend/debugger/model/breakpoints.h"
#include "frontend/debugger/model/checkpoints.h"

namespace warpsim::debugger {

/// A point at which the launch can be stopped: before an instruction, at a finding, or at its end.
struct Moment {
  std::uint64_t tick = 0;  ///< The same moment has the same tick in every run.
  const sim::WarpEvent* event = nullptr;
  const sim::Finding* finding = nullptr;
  std::vector<Hit> hits;  ///< The watchpoints of the instruction before, then the breakpoints of this one.

  bool is_end() const { return event == nullptr && finding == nullptr; }
};

using MomentTest = std::function<bool(const Moment&)>;

/// What to look for in the past.
struct Search {
  MomentTest fits;
  /// If set, an instruction that fits must also pass this once it has run.
  std::function<bool(const sim::WarpEvent&)> confirms;
  std::uint64_t count = 1;              ///< Go to the latest but `count - 1`.
  std::optional<std::uint64_t> before;  ///< A tick. Default: the present.
  bool needs_lead_in = false;  ///< `fits` remembers what it has seen, so its first yes in mid-launch may be wrong.
};

/// Moves through a launch. It goes back by running the launch again: once to find the moment, and once to stop there.
/// The recent past is replayed from a checkpoint, while the launch itself waits at the *frontier*. That is several
/// times slower for each instruction, so for the distant past the launch starts afresh.
class Timeline final : private sim::Observer {
 public:
  enum class Arrival : std::uint8_t {
    forwards,
    backwards,
    start,        ///< A search found too little.
    dead_end,     ///< The launch could not go on from here.
    interrupted,  ///< By Ctrl-C.
  };
  /// Runs at each stop, and must call one of the motions below before it returns.
  using Stop = std::function<void(const Moment&, Arrival)>;

  Timeline(Scene& scene, Breakpoints& breakpoints, Stop stop);

  /// Returns once the launch is over. With `stay`, that takes leave(): the last moment cannot be passed.
  sim::LaunchResult run(bool stay);

  void go_forwards(MomentTest goal);
  void go_backwards(Search search);
  /// Goes to the start, and shows the kernel's printf again from there.
  void restart(MomentTest goal);
  void leave();

  bool is_at_last_moment() const { return last_tick_ == moment_.tick; }
  /// Whether a site's warp has issued the latest instruction, and that is the site's.
  bool is_running(const sim::Site& site) const;
  /// How many instructions the focused warp has run since the latest stop.
  std::uint64_t focused_instructions() const { return focused_instructions_; }

 private:
  enum class Motion : std::uint8_t { forwards, searching, returning, leaving };
  using Lines = std::vector<std::pair<std::string, std::uint32_t>>;

  void on_block_start(const sim::BlockView& block) override;
  void on_block_end(const sim::BlockView& block) override;
  void before_instruction(const sim::WarpEvent& event) override;
  void on_instruction(const sim::WarpEvent& event) override;
  void on_finding(const sim::Finding& finding) override;

  std::optional<sim::LaunchResult> run_once();
  void pass(const sim::WarpEvent* event, const sim::Finding* finding);
  void search_here();
  void stop_here(Arrival arrival);
  void return_to(std::uint64_t tick, Arrival arrival);
  bool take_interrupt() const;
  /// Makes the motions from here, until one comes forwards to the frontier again. False if the launch must start
  /// afresh.
  bool visit_past();
  /// Returns false at once if no checkpoint serves.
  bool replay_from(std::uint64_t tick);

  Scene& scene_;
  Breakpoints& breakpoints_;
  Stop stop_;

  Motion motion_ = Motion::forwards;
  MomentTest goal_;
  Search search_, fresh_search_;
  std::deque<std::uint64_t> found_;
  std::uint64_t destination_ = 0;
  Arrival arrival_ = Arrival::forwards;
  bool must_run_again_ = false;

  Checkpoints checkpoints_{*this};
  std::optional<Moment> frontier_;  ///< While the past is replayed.
  std::uint64_t reach_ = 0;         ///< How far back that search looks, in ticks.

  Moment moment_;
  sim::Site latest_instruction_;
  std::uint64_t instruction_tick_ = 0, ended_blocks_ = 0, focused_instructions_ = 0;
  std::optional<std::uint64_t> last_tick_;
  std::uint64_t prints_ = 0, prints_shown_ = 0;
  std::set<std::tuple<sim::FindingKind, sim::Severity, Lines>> met_;  ///< In this run.
  std::map<std::uint64_t, sim::Finding> findings_;                    ///< Of all runs, by tick.
};

}  // namespace warpsim::debugger
