#include "frontend/inspect/listing.h"

#include <fmt/core.h>
#include <map>

#include "frontend/inspect/graph_dot.h"
#include "frontend/inspect/uniformity_notes.h"
#include "frontend/report/kernels.h"
#include "frontend/support/streams.h"
#include "frontend/support/text.h"
#include "isa/analysis/call_graph.h"
#include "isa/analysis/control_flow.h"
#include "isa/ptx/printer.h"
#include "isa/symbols/names.h"

namespace warpsim::inspect {
namespace {

void print_line(std::string_view text) { support::write_stdout(support::terminal_safe_lines(text) + '\n'); }

std::string blocks_named(const std::vector<std::uint32_t>& blocks) {
  std::vector<std::string> names(blocks.size());
  std::ranges::transform(blocks, names.begin(), [](std::uint32_t block) { return fmt::format("B{}", block); });
  return support::join(names, ", ");
}

/// The instructions of one function, block by block.
class Listing {
 public:
  Listing(const isa::Module& module, std::uint32_t function, const isa::Uniformity& uniformity,
          report::SourceFiles& sources)
      : module_(module),
        function_(function),
        sources_(sources),
        graph_(module.functions[function]),
        notes_(uniformity_notes(module, function, uniformity)) {
    for (const isa::Label& label : module.functions[function].labels)
      labels_[label.instruction] += " " + label.name + ":";
  }

  void print() {
    for (std::uint32_t index = 0; index < graph_.blocks.size(); ++index) {
      const isa::BasicBlock& block = graph_.blocks[index];
      print_line(fmt::format("\n  B{}{}{}", index, labels_[block.begin], block.cycle ? "  (in a loop)" : ""));
      for (std::uint32_t at = block.begin; at < block.end; ++at) print_instruction({function_, at});
      print_line("    -> " + edges_of(block));
    }
    print_registers();
  }

 private:
  void print_instruction(isa::CodePoint point) {
    const isa::SourceLine source = isa::source_line(module_, point, function_);
    const bool has_source = module_.at(point).location != 0 && source.in_user_code;
    if (has_source && (source.file != last_source_.file || source.line != last_source_.line)) {
      print_line(support::trim_end(fmt::format("           // {}:{}  {}", support::base_name(source.file), source.line,
                                               support::trim(sources_.line(source.file, source.line).value_or("")))));
      last_source_ = source;
    }
    const std::string& note = notes_.instructions[point.instruction];
    print_line(support::trim_end(
        fmt::format("    {:>5}  {:<48}  {}", module_.at(point).line, isa::print_instruction(module_, point), note)));
  }

  std::string edges_of(const isa::BasicBlock& block) const {
    std::string text = blocks_named(block.successors);
    if (block.exits) text += text.empty() ? "exit" : ", exit";
    if (block.successors.size() < 2) return text;
    if (block.early_return) text += fmt::format("; B{} is an early return", *block.early_return);
    if (!block.reconvergence) return text + "; reconverges only at the exit";
    const std::uint32_t line = module_.at({function_, graph_.blocks[*block.reconvergence].begin}).line;
    return text + fmt::format("; reconverges at B{} (PTX line {})", *block.reconvergence, line);
  }

  void print_registers() const {
    const std::vector<isa::Register>& registers = module_.functions[function_].registers;
    if (!registers.empty()) print_line("\n  registers");
    for (std::size_t index = 0; index < registers.size(); ++index) {
      print_line(fmt::format("    {:<10} .{:<5} {}", registers[index].name, name_of(registers[index].type),
                             notes_.registers[index]));
    }
  }

  const isa::Module& module_;
  std::uint32_t function_;
  report::SourceFiles& sources_;
  isa::ControlFlowGraph graph_;
  UniformityNotes notes_;
  std::map<std::uint32_t, std::string> labels_;
  isa::SourceLine last_source_;
};

void print_heading(const isa::Module& module, std::uint32_t index) {
  const isa::Function& function = module.functions[index];
  print_line(fmt::format("{} {}", function.is_kernel ? "kernel" : "function", report::signature_of(module, index)));
  if (isa::demangle(function.name) != function.name) print_line("  symbol " + function.name);
  print_line(fmt::format("  {}, {}{}", support::counted(function.body.size(), "instruction"),
                         support::counted(function.registers.size(), "register"),
                         function.is_kernel ? ", " + support::counted(sim::static_shared_bytes(module, index), "byte") +
                                                  " of static shared memory"
                                            : ""));
}

void print_variables(const isa::Module& module) {
  bool any = false;
  for (const isa::Variable& variable : module.variables) {
    if (variable.space == isa::Space::param || variable.space == isa::Space::local) continue;
    print_line(fmt::format(".{} {}: {}", name_of(variable.space), isa::variable_name(variable.name),
                           variable.size == 0 ? "sized at launch" : support::counted(variable.size, "byte")));
    any = true;
  }
  if (any) print_line("");
}

/// The kernel and all that it may call, or every function.
std::vector<std::uint32_t> functions_to_show(const isa::Module& module, const std::string& kernel) {
  if (!kernel.empty()) {
    const isa::CallGraph calls(module, report::find_kernel(module, kernel));
    return {calls.functions.rbegin(), calls.functions.rend()};
  }
  std::vector<std::uint32_t> shown;
  for (std::uint32_t index = 0; index < module.functions.size(); ++index) {
    if (module.functions[index].is_defined) shown.push_back(index);
  }
  return shown;
}

}  // namespace

void print(const lang::Code& code, Form form) {
  const isa::Module& module = *code.module;
  const std::vector<std::uint32_t> functions = functions_to_show(module, code.kernel);
  if (form == Form::dot) return print_line(support::trim_end(graphs_as_dot(module, functions)));
  if (form == Form::ptx) return print_line(support::trim_end(isa::print_ptx(module)));

  report::SourceFiles sources(module);
  if (!code.resources.empty()) print_line(std::string(support::trim_end(code.resources)) + '\n');
  print_variables(module);
  if (functions.empty()) print_line(module.name + " defines no kernel or function");
  const std::vector<bool> reaches_barrier = isa::functions_reaching(module, isa::Category::barrier);
  for (const std::uint32_t function : functions) {
    if (function != functions.front()) print_line("");
    print_heading(module, function);
    if (form == Form::blocks)
      Listing(module, function, isa::Uniformity(module, function, reaches_barrier), sources).print();
  }
}

}  // namespace warpsim::inspect
