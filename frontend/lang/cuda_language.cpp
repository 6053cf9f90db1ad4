#include "frontend/lang/cuda_language.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/session/program/program_run.h"
#include "frontend/lang/cuda/source_scan.h"
#include "frontend/support/text.h"
#include "frontend/support/files.h"
#include "frontend/support/numbers.h"

namespace warpsim::lang {
namespace {

using cuda::SourceKind;

void choose_compiler(CudaOptions& options, const std::string& text) {
  const std::string name = support::lower_case(text);
  options.slang = name == "slang";
  if (options.slang) return;
  if (name != "nvcc" && name != "clang") throw isa::InputError("the compilers are nvcc and clang, and slang for HLSL");
  options.compiler = name == "nvcc" ? cuda::Compiler::nvcc : cuda::Compiler::clang;
}

/// Refuses files that cannot be read or compiled, in warpsim's words and before a compiler starts.
bool check_and_find_main(const Words& files, const CudaOptions& options) {
  if (options.slang) throw isa::InputError("`--compiler slang` is for HLSL", "CUDA's compilers are nvcc and clang");
  bool has_main = false;
  for (const std::string& file : files) {
    if (!is_cuda_source(file)) {
      throw isa::InputError(fmt::format("`{}` is not a .cu, .cpp, .cc, .cxx or .c file", file),
                            "the program's own arguments follow `--`, and each kernel argument needs its own `--arg`");
    }
    support::require_regular_file(file);
    has_main |= cuda::defines_main(support::read_file(file));
  }
  return has_main;
}

bool describes_launch(const LaunchRequest& request) {
  return !request.arguments.empty() || !request.globals.empty() || request.block || request.grid != sim::Dim3{} ||
         request.shared_bytes != 0;
}

}  // namespace

void add_cuda_options(CommandLine& line, CudaOptions& options) {
  line.section("CUDA source (-I and -D are for shaders too)");
  line.option("compiler", "nvcc|clang|slang", "Default: nvcc where it is on the PATH. slang is for HLSL.",
              [&](const std::string& text) { choose_compiler(options, text); });
  line.option("include,I", "FOLDER", "Look for headers there too.", options.include_folders);
  line.option("define,D", "NAME[=VALUE]", "Define a macro.", options.definitions);
  line.option("optimize,O", "LEVEL", "The compiler's -O, from 0 to 3.",
              [&](const std::string& text) { options.optimisation = support::parse_count(text, 0, 3); });
  line.choices({"0", "1", "2", "3"});
  line.flag("device-debug,G", "Do not optimise device code, so that every access is kept.", options.device_debug);
  line.option("compiler-option", "WORD", "Give the compiler one more word: --compiler-option=-std=c++20.",
              options.extra_words);
  line.section("Shaders");
  line.flag("robust", "Outside a resource, read zero and drop writes, with a warning.", options.robust);
  line.flag("16-bit-types", "HLSL's half has 16 bits.", options.sixteen_bit_types);
}

bool is_cuda_source(const std::string& file) { return cuda::kind_of_source(file) != SourceKind::other; }

isa::Module compile_cuda(const Words& files, const CudaOptions& options) {
  check_and_find_main(files, options);
  if (std::ranges::count(files, SourceKind::cuda, cuda::kind_of_source) == 0) {
    throw isa::InputError(fmt::format("`{}` is host code", files.front()), "kernels must be in a .cu file");
  }
  return cuda::compile_kernels(files, options);
}

std::optional<int> run_cuda_program(const RunOptions& options, const debugger::Settings* debugging) {
  const Words& files = options.launch.files;
  const bool has_main = check_and_find_main(files, options.cuda);
  if (describes_launch(options.launch) || (!has_main && options.program_arguments.empty())) return std::nullopt;
  if (!options.prints.empty() || !options.saves.empty() || !options.drawings.empty() || options.explore) {
    throw isa::InputError("`--print`, `--save`, `--draw` and `--explore` are for one launch, not for a whole program",
                          "to launch one kernel of this file, give its `--block` and `--arg`");
  }
  ProgramRun run(options, debugging);
  Words command{cuda::compile_program(files, options.cuda)};
  command.insert(command.end(), options.program_arguments.begin(), options.program_arguments.end());
  return run.run(command);
}

}  // namespace warpsim::lang
