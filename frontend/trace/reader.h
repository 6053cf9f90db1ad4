#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "frontend/trace/event_parser.h"
#include "frontend/trace/line_stream.h"

namespace warpsim::trace {

struct WarpState {
  std::vector<StackEntry> stack;  ///< The running path is last.
  /// The instructions that it has issued, plus the time spent at barriers if all warps ran at one speed.
  std::uint64_t clock = 0;
};

/// Reads a trace event by event, and follows the warps of the blocks that are running.
/// Throws isa::InputError if the file is foreign, newer or damaged. One that was cut short just ends early.
class Reader {
 public:
  explicit Reader(std::string path);

  /// Valid until the next call; null at the end.
  const Event* next();

  /// That of the latest event. Launches count from 0.
  const Launch& launch() const { return parser_.launch(); }
  std::uint64_t launch_number() const { return launches_ - 1; }
  /// By warp, with the latest event applied. A block that ended is dropped at the event after that.
  const std::unordered_map<std::uint64_t, std::vector<WarpState>>& blocks() const { return blocks_; }
  const WarpState& warp_of(const Event& event) const { return blocks_.at(event.block)[event.warp]; }

  /// Settled once next() has given null.
  bool is_truncated() const { return truncated_; }
  const Schedule& schedule() const { return parser_.schedule(); }

 private:
  bool parse(std::string_view line);
  void follow_event();
  std::vector<WarpState>& running_block();

  std::string path_;
  LineReader lines_;
  EventParser parser_;
  Event event_;
  std::uint64_t line_number_ = 0, launches_ = 0;
  std::unordered_map<std::uint64_t, std::vector<WarpState>> blocks_;
  bool truncated_ = false;
};

}  // namespace warpsim::trace
