#include "frontend/cli/run_options.h"

#include <fmt/core.h>

#include "frontend/support/text.h"
#include "isa/ptx/parser.h"
#include "frontend/support/files.h"

namespace warpsim::cli {

void add_input_options(CommandLine& line, RunOptions& options, bool warp_size_list) {
  add_launch_options(line, options.launch);
  add_simulation_options(line, options.simulation, warp_size_list);
  add_cuda_options(line, options.cuda);
}

void add_buffer_options(CommandLine& line, RunOptions& options) {
  line.option("print", "NAME[:TYPE]", "Show a buffer or module variable after the run.", options.prints);
  line.option("save", "NAME[:TYPE]=FILE", "Write it as .npy, .csv or .bin.",
              [&](const std::string& text) { options.saves.push_back(parse_assignment(text)); });
}

void take_operands(Operands operands, RunOptions& options) {
  require_input(operands.files);
  options.launch.files = std::move(operands.files);
  options.program_arguments = std::move(operands.trailing);
  options.simulation.machine.profile = options.reporting.stats;
}

void require_input(const Words& files) {
  if (files.empty()) throw isa::InputError("no input file was given", "`--help` has examples");
  if (files.size() > 1 && !is_cuda_source(files.front())) {
    throw isa::InputError(fmt::format("`{}` is a second input file, but only CUDA source may have several", files[1]),
                          files[1].find('=') == std::string::npos ? "" : "each argument needs its own `--arg`");
  }
}

std::shared_ptr<const isa::Module> load_module(const Words& files, const CudaOptions& cuda) {
  const std::string& file = files.front();
  if (is_cuda_source(file)) return std::make_shared<isa::Module>(compile_cuda(files, cuda));
  const std::string extension = support::extension_of(file);
  // A pipe, such as /dev/stdin, has no extension.
  if (extension != ".ptx" && !extension.empty()) {
    throw isa::InputError(fmt::format("{} is not a kind of file that warpsim reads", file),
                          "it reads .ptx, .cu, .comp, .glsl, .hlsl, .compute and .spv files");
  }
  return std::make_shared<isa::Module>(isa::parse_ptx(support::read_file(file), file));
}

lang::LaunchFactory load_launch(const RunOptions& options) {
  const LaunchRequest& request = options.launch;
  if (!options.program_arguments.empty()) {
    throw isa::InputError("words after `--` are for a CUDA program with main()",
                          "give a kernel its arguments with `--arg`");
  }
  if (is_shader_source(request.files.front())) return load_shader(request, options.cuda);
  return [request, module = load_module(request.files, options.cuda)](const sim::Options&) {
    return lang::prepare_kernel(module, request);
  };
}

}  // namespace warpsim::cli
