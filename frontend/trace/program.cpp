#include "frontend/trace/program.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <span>

#include "frontend/support/text.h"
#include "frontend/trace/source_terms.h"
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
  const bool is_new = file == program.files.end();
  if (is_new) file = program.files.insert(file, {source.file});
  // A header in the kernel's folder, or below it, is the user's own too.
  const auto is_beside_kernel = [&] {
    const auto path_of = [](const SourceFile& each) { return std::filesystem::absolute(each.name).lexically_normal(); };
    return !path_of(*file).lexically_relative(path_of(program.files.front()).parent_path()).string().starts_with("..");
  };
  if (!file->text && (source.in_user_code || (is_new && !source.file.empty() && is_beside_kernel())))
    file->text = sources.text(source.file);
  return file - program.files.begin();
}

/// A compiler may sink part of an early line to where paths rejoin, and "after the loop" would then be a line above it.
/// That part takes the line that it serves.
void move_sunk_lines(std::span<CodeLine> code, const isa::Function& function, Pc begin, Pc end) {
  if (begin == 0) return;
  const CodeLine& before = code[begin - 1];
  const auto is_sunk = [&](Pc pc) {
    const isa::Instruction& instruction = function.body[pc];
    return code[pc].file == before.file && code[pc].line < before.line &&
           (instruction.category() == isa::Category::compute || instruction.category() == isa::Category::leave ||
            instruction.space() == isa::Space::param);
  };
  Pc served = begin;
  while (served < end && is_sunk(served)) ++served;
  const bool only_returns = served == end && function.body[end - 1].category() == isa::Category::leave;
  if (!only_returns && (served == end || code[served].file != before.file || code[served].line < before.line)) return;
  for (Pc pc = begin; pc < served; ++pc) code[pc].line = only_returns ? before.line : code[served].line;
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
  for (const isa::BasicBlock& block : graph.blocks) {
    if (block.successors.size() > 1 && block.reconvergence) {
      const isa::BasicBlock& join = graph.blocks[*block.reconvergence];
      move_sunk_lines(std::span(program.code).subspan(first), function, join.begin, join.end);
    }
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

std::string Layout::name_part(const std::string& name, std::uint64_t offset, std::uint64_t bytes) const {
  std::string indices;
  std::uint64_t index = offset / element_bytes;
  for (std::size_t dimension = shape.size(); dimension-- > 0;) {
    const std::uint64_t length = dimension == 0 ? index + 1 : std::max<std::uint64_t>(shape[dimension], 1);
    indices.insert(0, fmt::format("[{}]", index % length));
    index /= length;
  }
  const std::uint64_t inside = offset % element_bytes;
  for (const Member& member : members) {
    if (inside >= member.offset && inside + bytes <= member.offset + member.bytes)
      return member.name.starts_with('.') ? name + indices + member.name : member.name;
  }
  return name + indices;
}

ProgramIndex::ProgramIndex(const report::LaunchContext& context, std::uint32_t kernel)
    : first_pc(context.module.functions.size()) {
  const isa::Module& module = context.module;
  report::SourceFiles& sources = context.sources;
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
    add_source_terms(*this, context, index);
  }
}

}  // namespace warpsim::trace
