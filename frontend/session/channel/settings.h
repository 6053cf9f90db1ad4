#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "frontend/request.h"

namespace warpsim::session {

/// What warpsim tells the runtime library in each process of a program.
struct RuntimeSettings {
  sim::Options machine;  ///< Without its observers and callbacks.
  std::string kernel;    ///< The launches to check, trace or debug; empty for all.
  LaunchWindow window;
  bool colour = false;
  bool trace = false, compress_trace = false;
  Words trace_filter{};
  std::optional<DebugOptions> debugging{};
};

// The two sides are always of one build, so the encoding is free to change.
std::string encode(const RuntimeSettings& settings);
RuntimeSettings decode_settings(std::string_view bytes);

}  // namespace warpsim::session
