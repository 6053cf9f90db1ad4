#include "frontend/trace/reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/support/text.h"
#include "isa/error.h"

namespace warpsim::trace {
namespace {

/// Each takes memory in every view, and a short line can start a thousand.
constexpr std::uint64_t most_running_threads = 1 << 22;

isa::InputError foreign(const std::string& path) {
  return isa::InputError(fmt::format("{} is not a warpsim trace", path),
                         "record one with `warpsim run KERNEL --trace FILE`");
}

void change_stack(std::vector<StackEntry>& stack, const Event& event) {
  const std::size_t top = stack.size() + (event.kind == Kind::push ? 1 : 0);
  if (event.depth == 0 || event.depth > top || (event.kind != Kind::update && event.depth != top)) {
    throw FormatError("`depth` does not fit the warp's stack");
  }
  stack.resize(top);
  stack[event.depth - 1] = event.entry;
  if (event.kind == Kind::pop) stack.pop_back();
}

void release(std::vector<WarpState>& warps, const Event& event) {
  std::uint64_t latest = 0;
  for (std::size_t warp = 0; warp < warps.size(); ++warp) {
    if (event.released[warp] != 0) latest = std::max(latest, warps[warp].clock);
  }
  for (std::size_t warp = 0; warp < warps.size(); ++warp) {
    if (event.released[warp] != 0) warps[warp].clock = latest;
  }
}

}  // namespace

Reader::Reader(std::string path) : path_(std::move(path)), lines_(path_) {}

const Event* Reader::next() {
  if (event_.kind == Kind::block_end) blocks_.erase(event_.block);
  while (auto line = lines_.next()) {
    line = support::without_byte_order_mark(*line);
    ++line_number_;
    if (!support::trim(*line).empty() && parse(*line)) return &event_;
  }
  if (!parser_.has_header() && !lines_.frame_is_open()) throw foreign(path_);
  truncated_ = truncated_ || parser_.in_launch() || lines_.frame_is_open();
  return nullptr;
}

bool Reader::parse(std::string_view line) {
  try {
    const bool was_in_launch = parser_.in_launch();
    if (!parser_.parse(line, event_)) return false;
    truncated_ = truncated_ || (was_in_launch && event_.kind == Kind::launch);
    follow_event();
    return true;
  } catch (const VersionError& error) {
    throw isa::InputError(fmt::format("{} is a version {} trace, and this warpsim reads up to version {}", path_,
                                      error.what(), format_version),
                          "open it with a newer warpsim");
  } catch (const FormatError& error) {
    if (!parser_.has_header()) throw foreign(path_);
    if (!lines_.line_is_open()) {
      throw isa::InputError(fmt::format("{} is damaged at line {}: {}", path_, line_number_, error.what()));
    }
    truncated_ = true;
    return false;
  }
}

std::vector<WarpState>& Reader::running_block() {
  const auto block = blocks_.find(event_.block);
  if (block == blocks_.end()) throw FormatError("its block is not running");
  return block->second;
}

void Reader::follow_event() {
  if (event_.kind == Kind::launch) {
    ++launches_;
    blocks_.clear();
  } else if (event_.kind == Kind::block) {
    if (blocks_.size() * launch().warps_per_block() * launch().warp_size >= most_running_threads) {
      throw FormatError(fmt::format("at most {} threads may run at once", support::grouped(most_running_threads)));
    }
    blocks_[event_.block].assign(launch().warps_per_block(), {});
  } else if (event_.kind == Kind::block_end) {
    running_block();
  } else if (event_.kind == Kind::barrier) {
    release(running_block(), event_);
  } else if (event_.is_stack_change()) {
    change_stack(running_block()[event_.warp].stack, event_);
  } else if (event_.is_instruction()) {
    WarpState& warp = running_block()[event_.warp];
    if (event_.kind == Kind::result) return;
    if (!warp.stack.empty()) warp.stack.back().pc = event_.pc;
    ++warp.clock;
  }
}

}  // namespace warpsim::trace
