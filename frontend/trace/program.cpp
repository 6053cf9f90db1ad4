#include "frontend/trace/program.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/support/text.h"
#include "isa/analysis/call_graph.h"
#include "isa/analysis/control_flow.h"
#include "isa/ptx/printer.h"
#include "isa/source_line.h"
#include "isa/symbols/names.h"

namespace warpsim::trace {
namespace {

using OperandKind = isa::Operand::Kind;

void add_results(const isa::Function& function, const isa::Instruction& instruction, std::vector<Result>& results,
                 std::vector<isa::Operand>& sources) {
  for (const isa::Operand& operand : instruction.operands) {
    isa::for_each_leaf(operand, [&](const isa::Operand& leaf) {
      if (leaf.kind != OperandKind::reg || !leaf.written) return;
      if (std::ranges::count(sources, leaf.index, &isa::Operand::index) != 0) return;
      results.push_back({function.registers[leaf.index].name, shown_type(leaf, function.registers[leaf.index])});
      sources.push_back(leaf);
    });
  }
  if (instruction.category() != isa::Category::store) return;
  unsigned element = 0;
  isa::for_each_leaf(instruction.operands[1], [&](const isa::Operand& leaf) {
    std::string name = fmt::format("[{}]", element++);
    if (leaf.kind != OperandKind::reg && leaf.kind != OperandKind::immediate) return;
    results.push_back({std::move(name), instruction.type()});
    sources.push_back(leaf);
  });
}

std::uint32_t file_index(Program& program, const isa::SourceLine& source, report::SourceFiles& sources) {
  auto file = std::ranges::find(program.files, source.file, &SourceFile::name);
  if (file == program.files.end()) file = program.files.insert(file, {source.file});
  if (source.in_user_code && !file->text) file->text = sources.text(source.file);
  return file - program.files.begin();
}

void add_blocks(Program& program, const isa::Function& function, Pc first) {
  const isa::ControlFlowGraph graph(function);
  for (const isa::BasicBlock& block : graph.blocks) {
    CodeBlock added{first + block.begin, first + block.end};
    for (const std::uint32_t successor : block.successors) {
      added.successors.push_back(first + graph.blocks[successor].begin);
    }
    if (block.successors.size() > (block.early_return ? 2 : 1) && block.reconvergence) {
      added.reconvergence = first + graph.blocks[*block.reconvergence].begin;
    }
    program.blocks.push_back(std::move(added));
  }
}

}  // namespace

isa::Type shown_type(const isa::Operand& operand, const isa::Register& declared) {
  using isa::Type;
  const unsigned bits = isa::bits_of(declared.type);
  if (isa::bits_of(operand.type) == bits) return isa::is_untyped(operand.type) ? declared.type : operand.type;
  if (!isa::is_signed(operand.type)) return declared.type;
  return bits == 64 ? Type::s64 : bits == 32 ? Type::s32 : Type::s16;
}

ProgramIndex::ProgramIndex(const isa::Module& module, std::uint32_t kernel, report::SourceFiles& sources)
    : first_pc(module.functions.size()) {
  std::vector<std::uint32_t> functions = isa::CallGraph(module, kernel).functions;
  std::ranges::reverse(functions);
  for (const std::uint32_t index : functions) {
    const isa::Function& function = module.functions[index];
    const Pc first = first_pc[index] = program.code.size();
    for (isa::CodePoint point{index, 0}; point.instruction < function.body.size(); ++point.instruction) {
      const isa::Instruction& instruction = module.at(point);
      const isa::SourceLine source = isa::source_line(module, point, kernel);
      CodeLine line{.text = isa::print_instruction(module, point),
                    .ptx_line = instruction.line,
                    .file = file_index(program, source, sources),
                    .line = source.line,
                    .is_branch = instruction.is(isa::Op::bra) && instruction.guard};
      add_results(function, instruction, line.results, result_sources.emplace_back());
      program.code.push_back(std::move(line));
    }
    for (const isa::Label& label : function.labels) {
      std::string& names = program.code[first + label.instruction].label;
      names += names.empty() ? label.name : " " + label.name;
    }
    program.functions.push_back(
        {isa::shortened(isa::function_name(function.name)), first, static_cast<Pc>(program.code.size())});
    add_blocks(program, function, first);
  }
}

}  // namespace warpsim::trace
