#include "frontend/inspect/uniformity_notes.h"

#include <fmt/core.h>

#include "isa/ptx/printer.h"

namespace warpsim::inspect {
namespace {

std::string explain(const isa::Module& module, std::uint32_t function, isa::Variation cause) {
  using Source = isa::Variation::Source;
  const isa::CodePoint point{function, cause.instruction};
  const std::uint32_t line = module.at(point).line;
  switch (cause.source) {
    case Source::special_register:
      return fmt::format("varying: from `{}` at PTX line {}", isa::print_instruction(module, point), line);
    case Source::own_memory:
      return fmt::format("varying: from the thread's local memory at PTX line {}", line);
    case Source::argument:
      return "varying: from the function's arguments";
    case Source::call_result:
      return fmt::format("varying: from a call's result at PTX line {}", line);
    case Source::paths:
      return fmt::format("varying: depends on the way taken at the branch at PTX line {}", line);
    default:
      return fmt::format("varying: from the `{}` at PTX line {}", module.at(point).mnemonic->name, line);
  }
}

/// The word for an instruction's results; empty if it has none.
std::string results_note(const isa::Instruction& instruction, const isa::Uniformity& uniformity) {
  std::string note;
  for (const isa::Operand& operand : instruction.operands) {
    isa::for_each_leaf(operand, [&](const isa::Operand& leaf) {
      if (leaf.kind != isa::Operand::Kind::reg || !leaf.written || note == "varying") return;
      note = uniformity.registers[leaf.index] ? "varying" : "uniform";
    });
  }
  return note;
}

}  // namespace

UniformityNotes uniformity_notes(const isa::Module& module, std::uint32_t function, const isa::Uniformity& uniformity) {
  const std::vector<isa::Instruction>& body = module.functions[function].body;
  UniformityNotes notes;
  for (const std::optional<isa::Variation>& cause : uniformity.registers) {
    notes.registers.push_back(cause ? explain(module, function, *cause) : "uniform");
  }
  for (std::uint32_t at = 0; at < body.size(); ++at) {
    const std::optional<isa::Variation>& cause = uniformity.branches[at];
    std::string note = !isa::is_decision(body[at]) ? results_note(body[at], uniformity)
                       : cause                     ? "branch is " + explain(module, function, *cause)
                                                   : "branch is uniform";
    if (const std::optional<std::uint32_t> branch = uniformity.barrier_under[at]) {
      note += fmt::format("{}note: a barrier under the varying {} at PTX line {}; some threads may miss it",
                          note.empty() ? "" : "; ", branch == at ? "guard" : "branch", body[*branch].line);
    }
    notes.instructions.push_back(std::move(note));
  }
  return notes;
}

}  // namespace warpsim::inspect
