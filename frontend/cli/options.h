#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "frontend/cli/command_line.h"
#include "frontend/report/report.h"

namespace warpsim::cli {

/// `NAME=VALUE`
struct Assignment {
  std::string name, value;
};

/// What to launch, as the user wrote it.
struct LaunchRequest {
  Words files;  ///< At least one; only CUDA source may have more.
  std::string kernel;
  sim::Dim3 grid;
  std::optional<sim::Dim3> block;
  std::uint64_t shared_bytes = 0;
  std::vector<Assignment> arguments, globals;
};

/// How to run it.
struct SimulationOptions {
  sim::Options machine;
  std::vector<unsigned> warp_sizes;  ///< All that `--warp-size` listed; `machine` has the first.
  bool model_is_named = false;
};

/// What to say of the run.
struct ReportOptions {
  bool strict = false, stats = false;
  std::string report_file, sarif_file;
  Words suppress;  ///< As written; each has been checked.

  std::vector<report::Suppression> suppressions() const;
};

/// --kernel, --grid, --block, --shared, --arg, --global
void add_launch_options(CommandLine& line, LaunchRequest& request);
/// --model, --warp-size, --threads, --check, --seed, --resident-blocks, --max-steps.
/// Only with `warp_size_list` does --warp-size take more than one.
void add_simulation_options(CommandLine& line, SimulationOptions& options, bool warp_size_list = false);
/// --strict, --suppress, --stats, --report, --sarif
void add_report_options(CommandLine& line, ReportOptions& options);

/// Throws isa::InputError unless `text` is NAME=VALUE.
Assignment parse_assignment(const std::string& text);

}  // namespace warpsim::cli
