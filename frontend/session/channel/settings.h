#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "frontend/request.h"
#include "frontend/session/core/registers.h"
#include "isa/symbols/debug_info.h"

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
  std::string architecture{};
  unsigned devices = 1;
  std::string stderr_identity{};  ///< Of warpsim's own.
  Words suppress{};               ///< For a trace to mark.
};

// The two sides are always of one build, so the encoding is free to change.
std::string encode(const RuntimeSettings& settings);
RuntimeSettings decode_settings(std::string_view bytes);
std::string encode(const isa::debug::Info& info);
isa::debug::Info decode_debug_info(std::string_view bytes);
std::string encode(const RegisterQuestion& question);
RegisterQuestion decode_register_question(std::string_view bytes);

}  // namespace warpsim::session
