#pragma once

#include <optional>
#include <string>

#include "frontend/cli/command_line.h"
#include "frontend/lang/cuda/compiler.h"
#include "isa/module.h"

namespace warpsim::debugger {
struct Settings;
}

namespace warpsim::lang {

struct RunOptions;

/// How source is compiled. Shaders share -I, -D and --compiler with CUDA.
struct CudaOptions : cuda::CompilerOptions {
  bool slang = false, sixteen_bit_types = false, robust = false;
};

/// For `run`, `debug` and `inspect`.
void add_cuda_options(CommandLine& line, CudaOptions& options);

/// A .cu file, or the C++ or C that goes with one.
bool is_cuda_source(const std::string& file);

/// The device code of the files.
isa::Module compile_cuda(const Words& files, const CudaOptions& options);

/// If the source has main() and the options describe no launch of their own, builds and runs it, reports, and gives
/// the exit status. `run` and `debug` try this first.
std::optional<int> run_cuda_program(const RunOptions& options, const debugger::Settings* debugging = nullptr);

}  // namespace warpsim::lang
