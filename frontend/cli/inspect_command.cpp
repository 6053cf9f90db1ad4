#include "frontend/cli/commands.h"
#include "frontend/cli/options.h"
#include "frontend/inspect/listing.h"

namespace warpsim::cli {
namespace {

constexpr const char* inspect_usage = R"(Usage: warpsim inspect FILE [options]

Lists a file's kernels with their parameters and instructions, in the blocks of the control-flow graph.
Each branch is marked with the block where its lanes rejoin. Nothing is run.
)";

constexpr const char* inspect_examples = R"(Examples:
  warpsim inspect kernels.cu --brief
  warpsim inspect kernels.ptx --kernel reduce
  warpsim inspect kernels.ptx --kernel reduce --dot | dot -Tsvg > reduce.svg
)";

struct InspectOptions {
  LaunchRequest input;
  bool brief = false, dot = false, ptx = false;
  CompilerOptions compiler;
};

CommandLine inspect_options(InspectOptions& options) {
  CommandLine line(inspect_usage, inspect_examples);
  line.option("kernel", "NAME", "Only this kernel, and the functions that it calls.", options.input.kernel);
  line.flag("brief", "Only names, parameters and sizes.", options.brief);
  line.flag("dot", "Print the control-flow graph for Graphviz.", options.dot);
  line.flag("ptx", "Print the whole module as PTX.", options.ptx);
  add_compiler_options(line, options.compiler);
  return line;
}

}  // namespace

Syntax inspect_syntax() {
  InspectOptions options;
  return inspect_options(options).syntax();
}

int inspect_command(const Words& words) {
  InspectOptions options;
  const std::optional<Operands> operands = inspect_options(options).parse(words);
  if (!operands) return 0;
  auto& [input, brief, dot, ptx, compiler] = options;
  input.files = operands->files;
  input.files.insert(input.files.end(), operands->trailing.begin(), operands->trailing.end());
  const lang::Language& language = lang::language_of(input.files);
  if (int{brief} + int{dot} + int{ptx} > 1) throw isa::InputError("give only one of `--brief`, `--dot` and `--ptx`");
  using inspect::Form;
  inspect::print(language.compile(input, compiler), brief ? Form::brief
                                                    : dot ? Form::dot
                                                    : ptx ? Form::ptx
                                                          : Form::blocks);
  return 0;
}

}  // namespace warpsim::cli
