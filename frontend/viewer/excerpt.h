#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "frontend/trace/reader.h"

namespace warpsim::viewer {

/// As much of one warp's run as fits a number of bytes: its start, and the steps around some anchors.
/// page/types.js describes the JSON.
class WarpExcerpt {
 public:
  /// `anchors` are steps that must be in it, counted from 0; the warp takes `issued` steps in all.
  WarpExcerpt(std::set<std::uint64_t> anchors, std::uint64_t issued, std::size_t bytes);

  /// Takes each of the warp's events, with its state after that event.
  void add(const trace::Event& event, const trace::Program& program, const trace::WarpState& state);

  /// The members `stacks` and `steps` of a JSON object. A warp that has not exited gets a last step that shows where
  /// it stands.
  std::string finish() &&;

 private:
  struct Step {
    std::uint64_t time = 0;
    std::string json;  ///< An object without its closing brace.
    std::vector<std::string> late_values;
  };

  void add_step(const trace::Event& event, const trace::Program& program);
  void add_late_values(const trace::Event& event, const trace::Program& program);
  std::string step_start(std::uint64_t clock, trace::Pc pc, sim::LaneMask active);

  std::set<std::uint64_t> anchors_;
  std::int64_t window_bytes_ = 0, bytes_left_ = 0;
  std::uint64_t window_steps_ = 0, steps_left_ = 0;
  std::uint64_t seen_ = 0;
  trace::WarpState state_;
  std::vector<Step> steps_;
  std::map<std::string, std::size_t> stacks_;  ///< Each distinct stack's JSON, with its number.
};

/// When each warp of one block worked and waited at barriers, on the clocks of trace::WarpState.
class BarrierChart {
 public:
  /// Of more barriers than that it keeps the first, or those that lead up to the instruction at `focus`.
  BarrierChart(std::size_t most_releases, std::optional<std::uint64_t> focus)
      : most_releases_(most_releases), focus_(focus) {}

  /// Takes each of the block's events, with its warps after that event.
  void add(const trace::Event& event, const std::vector<trace::WarpState>& warps);
  /// The members `releases`, `warps`, `skipped`, `start` and `complete` of a JSON object.
  std::string finish() &&;

 private:
  struct Row {
    std::uint64_t start = 0, end = 0;  ///< Of the work since its latest barrier.
    trace::Pc pc = 0;
    std::string_view state = "unrecorded";
    std::deque<std::array<std::uint64_t, 3>> spans;
    sim::LaneMask lanes = 0;         ///< That have not exited.
    std::uint32_t barrier = 0;       ///< That it waits at.
    std::vector<std::string> exits;  ///< Of some lanes, before the others.
  };

  void add_release(const trace::Event& event, const std::vector<trace::WarpState>& warps);

  std::size_t most_releases_;
  std::optional<std::uint64_t> focus_;
  std::vector<Row> rows_;
  std::deque<std::pair<std::uint64_t, std::string>> releases_;  // With their clocks.
  std::uint64_t time_ = 0, skipped_ = 0, start_ = 0;
  bool complete_ = true;
};

}  // namespace warpsim::viewer
