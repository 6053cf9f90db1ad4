// Reads PTX, analyses it as `inspect` does, and checks that what is printed reads back as itself.

#include "fuzz/mutate_ptx.h"
#include "isa/analysis/call_graph.h"
#include "isa/analysis/uniformity.h"
#include "isa/ptx/parser.h"
#include "isa/ptx/printer.h"
#include "isa/source_line.h"

namespace warpsim::fuzz {
namespace {

void analyse(const isa::Module& module, std::uint32_t function) {
  if (!module.functions[function].is_defined) return;
  const isa::CallGraph calls(module, function);
  const isa::Uniformity uniformity(module, function);
  for (isa::CodePoint point{function, 0}; point.instruction < uniformity.branches.size(); ++point.instruction) {
    isa::source_line(module, point, function);
  }
}

/// A few bytes can ask for millions of names or zeros, and printing those is slow for no gain.
bool is_small(const isa::Module& module) {
  constexpr std::size_t most = 4096;
  return module.variables.size() < most && std::ranges::all_of(module.variables, [](const isa::Variable& variable) {
           return variable.initialiser.size() < most;
         });
}

}  // namespace
}  // namespace warpsim::fuzz

using namespace warpsim;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  isa::Module module;
  if (!fuzz::accepts([&] { module = isa::parse_ptx(std::string(fuzz::text_of(data, size)), "input.ptx"); })) return 0;
  for (std::uint32_t function = 0; function < module.functions.size(); ++function) fuzz::analyse(module, function);
  if (!fuzz::is_small(module)) return 0;
  const std::string printed = isa::print_ptx(module);
  const std::string again = isa::print_ptx(isa::parse_ptx(printed, "printed.ptx"));
  fuzz::require(again == printed, "printed PTX reads back as itself:\n" + printed + "\n----\n" + again);
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity, unsigned seed) {
  fuzz::Random random(seed);
  if (random.one_in(2)) return LLVMFuzzerMutate(data, size, capacity);
  return fuzz::mutate_until(data, size, capacity,
                            [&](std::string text) { return fuzz::mutate_ptx(std::move(text), random); });
}
