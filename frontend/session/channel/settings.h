#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/launch.h"

namespace warpsim::session {

/// What warpsim tells the runtime library in each process of a program.
struct RuntimeSettings {
  sim::Options machine;  ///< Without its observers and callbacks.
  std::string kernel;    ///< The launches to check, trace or debug; empty for all.
  bool colour = false;

  bool trace = false, compress_trace = false;
  std::vector<std::string> trace_filter;  ///< Words for trace::Filter::add.

  bool debug = false, debug_batch = false;
  std::vector<std::string> debug_command_files;
};

// The two sides are always of one build, so the encoding is free to change.
std::string encode(const RuntimeSettings& settings);
RuntimeSettings decode_settings(std::string_view bytes);

}  // namespace warpsim::session
