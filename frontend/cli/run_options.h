#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "frontend/lang/cuda_language.h"
#include "frontend/cli/options.h"
#include "frontend/session/recording.h"
#include "frontend/lang/shader_language.h"
#include "frontend/viewer/pictures.h"

namespace warpsim::cli {

/// The command line of `run`, and most of that of `debug`.
struct RunOptions {
  LaunchRequest launch;
  SimulationOptions simulation;
  ReportOptions reporting;
  CudaOptions cuda;
  RecordingOptions recording;
  Words config_files;
  std::vector<viewer::Picture> drawings;
  Words prints;
  std::vector<Assignment> saves;
  std::optional<std::uint64_t> explore;
  Words program_arguments;  ///< After `--`.
};

/// The groups that say what runs and how: launch, simulation and compiler.
void add_input_options(CommandLine& line, RunOptions& options, bool warp_size_list = false);

/// --print and --save
void add_buffer_options(CommandLine& line, RunOptions& options);

/// Completes the options with the files and program arguments.
void take_operands(Operands operands, RunOptions& options);

/// Throws isa::InputError unless there is one file, or several of CUDA source.
void require_input(const Words& files);

/// From PTX or CUDA source.
std::shared_ptr<const isa::Module> load_module(const Words& files, const CudaOptions& cuda);

/// Reads or compiles the input, whatever its language.
lang::LaunchFactory load_launch(const RunOptions& options);

}  // namespace warpsim::cli
