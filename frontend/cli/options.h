#pragma once

#include <string>

#include "frontend/cli/command_line.h"
#include "frontend/request.h"

namespace warpsim::cli {

// The groups of options that several commands share. Each fills in its part of a Request.

/// --kernel, --grid, --block, --shared, --arg, --global
void add_launch_options(CommandLine& line, LaunchRequest& request);
/// --model, --warp-size, --threads, --check, --seed and so on. Only with `warp_size_list` does --warp-size take
/// several.
void add_simulation_options(CommandLine& line, Request& request, bool warp_size_list = false);
/// --launch-skip, --launch-count
void add_window_options(CommandLine& line, LaunchWindow& window);
/// --compiler, -I, -D, -O, -G, and those of shaders.
void add_compiler_options(CommandLine& line, CompilerOptions& options);
/// --print, --save
void add_buffer_options(CommandLine& line, Request& request);
/// --draw
void add_drawing_option(CommandLine& line, Words& drawings);
/// --strict, --suppress, --stats, --verbose, --report, --sarif
void add_explore_option(CommandLine& line, std::uint64_t& schedules);
void add_report_options(CommandLine& line, ReportOptions& options);
/// --trace, --html, and the filters of --trace-block and so on.
void add_recording_options(CommandLine& line, RecordingOptions& options);
/// --PREFIXblock, --PREFIXwarp, --PREFIXlines and --PREFIXevents. `take` gets words for trace::Filter::add.
void add_filter_options(CommandLine& line, const std::string& prefix, const CommandLine::Handler& take);

/// Throws isa::InputError unless `text` is NAME=VALUE.
Assignment parse_assignment(const std::string& text);

}  // namespace warpsim::cli
