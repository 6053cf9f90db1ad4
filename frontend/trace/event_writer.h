#pragma once

#include <cstdint>
#include <string>

#include "frontend/trace/event.h"

/// The lines of a trace, without their line feeds.
namespace warpsim::trace {

std::string header_line();
std::string program_line(const Program& program, std::uint64_t id);
std::string launch_line(const Launch& launch, std::uint64_t program_id);
/// Of a finding or launch_end.
std::string findings_line(const Event& event);

/// Appends any event but a launch.
void append_event(std::string& line, const Event& event, const Program& program);

}  // namespace warpsim::trace
