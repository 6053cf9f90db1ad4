#pragma once

#include <cstdint>
#include <string>

#include "frontend/report/diagnostic.h"
#include "sim/stats.h"

namespace warpsim::report {

/// The totals of `--stats`, safe for a terminal.
std::string render_totals(const sim::Stats& stats, unsigned warp_size);

/// Its table by source line, from Stats::instructions of a launch of Module::functions[kernel].
std::string render_lines(const sim::Stats& stats, unsigned warp_size, std::uint32_t kernel,
                         const LaunchContext& context);

}  // namespace warpsim::report
