#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "frontend/trace/selection.h"
#include "sim/stats.h"

namespace warpsim::viewer {

struct WarpId {
  std::uint64_t block = 0;
  std::uint32_t warp = 0;
  auto operator<=>(const WarpId&) const = default;  // NOLINT(modernize-use-nullptr): it has no pointer
};

struct WarpTally {
  WarpId id;
  std::uint64_t issued = 0, lanes = 0;
  std::uint64_t idle = 0;  ///< Summed over its instructions: the lanes that it has, but that were elsewhere.
};

struct PlacedFinding {
  trace::Finding finding;
  std::optional<std::uint64_t> time;  ///< Of the latest instruction before it was made.
  /// By site: which of its warp's steps it is, from 0. None if the warp never ran it.
  std::vector<std::optional<std::uint64_t>> steps;
};

/// What is known of a launch before its steps are gathered.
struct LaunchSurvey {
  trace::Launch launch;
  std::string outcome;                  ///< Empty if the trace ends first.
  std::vector<sim::FlowCounts> counts;  ///< By pc, over all warps.
  std::uint64_t warp_count = 0;
  std::map<WarpId, WarpTally> chosen;  ///< The warps that the page shows.
  std::vector<PlacedFinding> findings;
  std::uint64_t findings_left_out = 0, suppressed = 0;
};

struct Survey {
  std::map<std::uint64_t, LaunchSurvey> launches;  ///< Those that the page shows, by number.
  std::uint64_t launch_count = 0;
  std::uint64_t findings_left_out = 0;  ///< Distinct ones, of the launches that it does not show.
  bool truncated = false;
  trace::Schedule schedule;
};

/// Reads the trace once to count and choose, and once more if there are findings to place.
Survey survey_of(const trace::Selection& selection);

/// Whether an event takes a column of a warp's picture.
inline bool is_step(const trace::Event& event) {
  return event.kind == trace::Kind::step || event.kind == trace::Kind::fault;
}

}  // namespace warpsim::viewer
