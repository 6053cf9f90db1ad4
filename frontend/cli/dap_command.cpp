#include "frontend/cli/commands.h"
#include "frontend/dap/server.h"

namespace warpsim::cli {
namespace {

constexpr const char* dap_usage = R"(Usage: warpsim dap

Lets an editor debug kernels: it speaks the Debug Adapter Protocol on standard input and output.
)";

constexpr const char* dap_examples = R"(The arguments of `launch`:
  args         the words that would follow `warpsim debug`
  cwd          the folder to run in
  stopOnEntry  whether to stop before the first instruction
)";

}  // namespace

Syntax dap_syntax() { return CommandLine(dap_usage, dap_examples).syntax(); }

int dap_command(const Words& words) {
  const std::optional<Operands> operands = CommandLine(dap_usage, dap_examples).parse(words);
  if (!operands) return 0;
  if (!operands->files.empty() || !operands->trailing.empty())
    throw isa::InputError("`dap` takes no operands", "the editor names what to debug, in its `launch` request");
  dap::serve();
  return 0;
}

}  // namespace warpsim::cli
