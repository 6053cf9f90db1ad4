#pragma once

#include <optional>
#include <string>

#include "frontend/cli/command_line.h"
#include "isa/module.h"

namespace warpsim::cli {

struct RunOptions;

struct CudaOptions {};

/// For `run`, `debug` and `inspect`.
void add_cuda_options(CommandLine& line, CudaOptions& options);

bool is_cuda_source(const std::string& file);

/// The device code of the files.
isa::Module compile_cuda(const Words& files, const CudaOptions& options);

/// If the source has main(), builds and runs it, reports, and gives the exit status. `run` tries this first.
std::optional<int> run_cuda_program(const RunOptions& options);

}  // namespace warpsim::cli
