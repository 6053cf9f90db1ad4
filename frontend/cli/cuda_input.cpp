#include "frontend/cli/cuda_input.h"

namespace warpsim::cli {

void add_cuda_options(CommandLine& /*line*/, CudaOptions& /*options*/) {}

bool is_cuda_source(const std::string& file) { return file.ends_with(".cu"); }

isa::Module compile_cuda(const Words& /*files*/, const CudaOptions& /*options*/) {
  throw isa::InputError("CUDA source is not supported");
}

std::optional<int> run_cuda_program(const RunOptions& /*options*/) { return std::nullopt; }

}  // namespace warpsim::cli
