// What startup/warpsim_hooks/runtime.py calls. Each function returns an error code of CUDA's.
#include <fmt/core.h>

#include "frontend/host/call.h"
#include "frontend/host/connection/connection.h"
#include "frontend/support/text.h"

#define WARPSIM_HOOK extern "C" [[gnu::visibility("default")]] int

using namespace warpsim;
using namespace warpsim::host;

namespace {

/// An array in device memory. Its strides are in bytes, and the largest comes first.
struct Operand {
  std::byte* start;
  std::uint64_t run_bytes;  ///< Of the innermost dimensions, which have no gaps.
  std::uint64_t rank;       ///< Of the others.
  const std::uint64_t *sizes, *strides;
  bool is_written;
};

void note_use(Memory& memory, const Operand& operand, const std::byte* start, std::uint64_t dimension) {
  if (dimension == operand.rank) {
    operand.is_written ? memory.writable(start, operand.run_bytes) : memory.read(start, operand.run_bytes);
    return;
  }
  for (std::uint64_t index = 0; index < operand.sizes[dimension]; ++index)
    note_use(memory, operand, start + index * operand.strides[dimension], dimension + 1);
}

int hook_call(const char* name, const Work& work) {
  return static_cast<int>(enter({name, [](Error) { return "an error"; }}, work));
}

}  // namespace

/// Where the host can reach device memory, for an operator that it computes itself.
WARPSIM_HOOK __warpsimBorrow(const void* start, std::size_t bytes, const void** storage) {
  return hook_call("an operator", [&](Process& process) {
    process.runtime_context().usable();
    process.backlog.wait_for_all();
    *storage = process.memory.read(start, bytes).data();
  });
}

/// Such an operator has run. It counts as work of the stream.
WARPSIM_HOOK __warpsimRecordOperator(const char* name, Handle stream, const Operand* operands, std::size_t count) {
  return hook_call(name, [&](Process& process) {
    const auto note_uses = [&](Context& context) {
      for (const Operand& operand : elements(operands, count)) note_use(context.memory(), operand, operand.start, 0);
    };
    Context& context = process.runtime_context().usable();
    if (context.stream(stream).capture)
      throw isa::InputError(fmt::format("{} is captured into a graph, which is not supported", name));
    submit(context, stream, LibraryCall{name, note_uses});
    process.backlog.wait_for_all();
  });
}

/// `problem` gets what is wrong with the suppressions, or nothing.
WARPSIM_HOOK __warpsimBeginTest(const char* suppressions, void (*problem)(const char*)) {
  std::string text;
  const int error = hook_call("the start of a test", [&](Process& process) {
    try {
      for (const std::string_view line : support::split(suppressions, '\n')) {
        if (!line.empty()) report::Suppression::parse(line);
      }
    } catch (const isa::InputError& wrong) {
      text = fmt::format("{}; {}", wrong.what(), wrong.help());
      return;
    }
    process.connection().begin_test(suppressions);
  });
  if (!text.empty()) problem(text.c_str());
  return error;
}

/// It leaves the devices fit for the next test, even after a fault.
WARPSIM_HOOK __warpsimEndTest(void (*verdict)(bool fails, const char* findings)) {
  Connection::TestVerdict found;
  const int error = hook_call("the end of a test", [&](Process& process) {
    process.backlog.is_done([](const Task&) { return true; });
    process.show_output();
    process.order.report_repeats();
    process.refused_launches.report(process);
    for (Context& context : process.contexts()) context.sticky_error = Error::none;
    found = process.connection().end_test();
  });
  verdict(found.fails, found.findings.c_str());
  return error;
}

/// Ends the process, and makes the whole run fail.
WARPSIM_HOOK __warpsimRefuse(const char* message, const char* help) {
  return hook_call("a refusal", [&](Process&) { throw isa::InputError(message, help); });
}

/// PyTorch asks this before each attention, even with cuDNN turned off. 0 is older than any version that it can use.
extern "C" [[gnu::visibility("default")]] std::size_t cudnnGetVersion() { return 0; }
