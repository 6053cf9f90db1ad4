#include "isa/ptx/printer.h"

#include <fmt/format.h>

#include <set>

#include "isa/ptx/debug_text.h"
#include "isa/ptx/instruction_printer.h"
#include "isa/ptx/pragma.h"
#include "isa/ptx/unique_names.h"

namespace warpsim::isa {
namespace {

using Kind = Operand::Kind;

std::string declaration(const Variable& variable, std::string_view name) {
  const std::uint64_t length = variable.size / bytes_of(variable.type);
  const std::string dimension = length == 0 ? "[]" : fmt::format("[{}]", length);
  return fmt::format("{}.{} .align {} .{} {}{}", variable.is_extern ? ".extern " : "", name_of(variable.space),
                     variable.alignment, name_of(variable.type), name, variable.is_array ? dimension : "");
}

std::string address(const Relocation& relocation, const InstructionPrinter& printer) {
  std::string text = printer.print(relocation.target);
  if (relocation.generic) text = "generic(" + text.insert(std::min(text.find('+'), text.size()), ")");
  if (relocation.bytes != 1) return text;
  return fmt::format("{:#x}({})", std::uint64_t{0xff} << (8 * relocation.first_byte), text);
}

std::string initialiser(const Variable& variable, const InstructionPrinter& printer) {
  const unsigned width = bytes_of(variable.type);
  std::vector<std::string> values;
  for (std::size_t offset = 0; offset < variable.initialiser.size(); offset += width) {
    std::uint64_t bits = 0;
    for (std::size_t byte = 0; byte < width && offset + byte < variable.initialiser.size(); ++byte) {
      bits |= std::to_integer<std::uint64_t>(variable.initialiser[offset + byte]) << (8 * byte);
    }
    values.push_back(print_constant(bits, variable.type));
  }
  for (const Relocation& relocation : variable.relocations) {
    const std::size_t element = relocation.offset / width;
    if (element >= values.size()) values.resize(element + 1, print_constant(0, variable.type));
    values[element] = address(relocation, printer);
  }
  if (values.empty()) return {};
  return variable.is_array ? fmt::format(" = {{{}}}", fmt::join(values, ", ")) : " = " + values.front();
}

/// Prints a function as one flat scope, renaming whatever would clash there.
class FunctionPrinter {
 public:
  FunctionPrinter(const Module& module, const Function& function, const std::vector<std::uint32_t>& variables,
                  InlinedNames& inlined_names, const UniqueNames& globals)
      : module_(module), function_(function), variables_(variables), inlined_names_(inlined_names), names_(&globals) {
    for (const Label& label : function.labels) add_label(label.instruction, label.name);
    for (const Instruction& instruction : function.body) reserve_other_names(instruction);
    for (const std::uint32_t index : variables) renaming_.variables[index] = names_.claim(module.variables[index].name);
    for (std::uint32_t index = 0; index < function.registers.size(); ++index) {
      renaming_.registers[index] = names_.claim(function.registers[index].name);
    }
    for (const Instruction& instruction : function.body) {
      if (instruction.category() != Category::branch) continue;
      for_each_leaf(instruction.operands.back(), [&](const Operand& target) {
        if (!renaming_.labels.contains(target.index)) add_label(target.index, "$at");
      });
    }
  }

  std::string header() const {
    const std::string results = function_.results.empty() ? "" : parameters(function_.results, false) + ' ';
    return fmt::format("{} {} {}{}{}", function_.is_defined ? ".visible" : ".extern",
                       function_.is_kernel ? ".entry" : ".func", results, function_.name,
                       parameters(function_.parameters, false));
  }

  std::string definition() {
    out_ = header() + '\n';
    if (function_.required_block) out_ += fmt::format(".reqntid {}\n", fmt::join(*function_.required_block, ", "));
    if (function_.largest_block) out_ += fmt::format(".maxntid {}\n", fmt::join(*function_.largest_block, ", "));
    if (function_.needs_cluster) out_ += ".explicitcluster\n";
    if (function_.required_cluster)
      out_ += fmt::format(".reqnctapercluster {}\n", fmt::join(*function_.required_cluster, ", "));
    if (function_.largest_cluster) out_ += fmt::format(".maxclusterrank {}\n", *function_.largest_cluster);
    out_ += "{\n";
    print_declarations();
    std::uint32_t location = 0;
    for (std::uint32_t index = 0; index < function_.body.size(); ++index) {
      const Instruction& instruction = function_.body[index];
      const auto [first, last] = labels_.equal_range(index);
      for (auto label = first; label != last; ++label) out_ += label->second + ":\n";
      if (instruction.location != location) print_location(location = instruction.location);
      const std::string list = print_list_for(instruction);
      for (const auto& [pragma, memory] : ordering_pragmas) {
        if (instruction.orders == memory) out_ += fmt::format("  .pragma \"{}\";\n", pragma);
      }
      out_ += fmt::format("  {};\n", printer_.print(instruction, list));
    }
    return out_ + "}\n";
  }

 private:
  /// A name in a refused statement must not come to mean something from another scope.
  void reserve_other_names(const Instruction& instruction) {
    for (const RawName& name : instruction.raw_names) {
      if (!name.operand)
        names_.reserve(std::string_view(instruction.raw_operands).substr(name.begin, name.end - name.begin));
    }
  }

  void add_label(std::uint32_t instruction, std::string_view name) {
    renaming_.labels.emplace(instruction, labels_.emplace(instruction, names_.claim(name))->second);
  }

  std::string parameters(const std::vector<Operand>& operands, bool unnamed) const {
    std::vector<std::string> list;
    for (const Operand& operand : operands) {
      const std::string name = unnamed ? "_" : printer_.print(operand);
      list.push_back(operand.kind == Kind::variable ? declaration(module_.variables[operand.index], name)
                                                    : fmt::format(".reg .{} {}", name_of(operand.type), name));
    }
    return fmt::format("({})", fmt::join(list, ", "));
  }

  void print_declarations() {
    std::set<std::pair<Kind, std::uint32_t>> in_header;
    for (const Operand& result : function_.results) in_header.emplace(result.kind, result.index);
    for (const Operand& parameter : function_.parameters) in_header.emplace(parameter.kind, parameter.index);
    for (const auto& [index, name] : renaming_.registers) {
      if (in_header.contains({Kind::reg, index})) continue;
      out_ += fmt::format("  .reg .{} {};\n", name_of(function_.registers[index].type), name);
    }
    for (const std::uint32_t index : variables_) {
      if (in_header.contains({Kind::variable, index})) continue;
      const Variable& variable = module_.variables[index];
      out_ +=
          fmt::format("  {}{};\n", declaration(variable, renaming_.variables[index]), initialiser(variable, printer_));
    }
  }

  /// Declares the list that an instruction must name, if there is one, and returns the name.
  std::string print_list_for(const Instruction& instruction) {
    const std::vector<Operand>& operands = instruction.operands;
    std::string name;
    if (instruction.category() == Category::branch && instruction.is(Op::brx_idx)) {
      name = names_.claim("$targets");
      out_ += fmt::format("{}: .branchtargets {};\n", name, printer_.print_all(operands[1].parts));
    } else if (instruction.category() == Category::call && operands[1].kind == Kind::reg) {
      name = names_.claim("$prototype");
      out_ += fmt::format("{}: .callprototype {} _ {};\n", name, parameters(operands[0].parts, true),
                          parameters(operands[2].parts, true));
    }
    return name;
  }

  std::string place(std::uint32_t index) const {
    const Location& location = module_.locations[index];
    return index == 0 ? "0 0 0" : fmt::format("{} {} {}", location.file + 1, location.line, location.column);
  }

  /// `inlined_at` gives only the caller's own place, so the caller's `.loc` goes first unless nothing else has been
  /// there.
  void print_location(std::uint32_t index) {
    const std::uint32_t caller = module_.locations[index].inlined_at;
    if (caller != 0 && printed_[place(caller)] != std::set{caller}) print_location(caller);
    out_ += "  .loc " + place(index);
    if (caller != 0) {
      out_ +=
          fmt::format(", function_name {}, inlined_at {}",
                      inlined_names_.label_of(module_.inlined_names[module_.locations[index].function]), place(caller));
    }
    out_ += '\n';
    printed_[place(index)].insert(index);
  }

  const Module& module_;
  const Function& function_;
  const std::vector<std::uint32_t>& variables_;
  InlinedNames& inlined_names_;
  UniqueNames names_;
  Renaming renaming_;
  InstructionPrinter printer_{module_, &function_, renaming_};
  std::multimap<std::uint32_t, std::string> labels_;
  std::map<std::string, std::set<std::uint32_t>> printed_;  // The locations of each place.
  std::string out_;
};

}  // namespace

std::string print_ptx(const Module& module) {
  UniqueNames globals;
  std::string variables;
  std::vector<std::vector<std::uint32_t>> owned(module.functions.size());
  const Renaming none;
  for (std::uint32_t index = 0; index < module.variables.size(); ++index) {
    const Variable& variable = module.variables[index];
    if (variable.owner) {
      owned[*variable.owner].push_back(index);
      continue;
    }
    globals.claim(variable.name);
    variables +=
        fmt::format("{}{};\n", declaration(variable, variable.name), initialiser(variable, {module, nullptr, none}));
  }
  for (const std::string& name : module.texture_names)
    variables += fmt::format(".global .texref {};\n", globals.claim(name));
  for (const Function& function : module.functions) globals.claim(function.name);

  std::string declarations, definitions;
  InlinedNames inlined_names;
  for (std::size_t index = 0; index < module.functions.size(); ++index) {
    FunctionPrinter printer(module, module.functions[index], owned[index], inlined_names, globals);
    declarations += printer.header() + ";\n";
    if (module.functions[index].is_defined) definitions += '\n' + printer.definition();
  }
  std::string text = fmt::format(".version {}\n.target {}\n.address_size 64\n\n{}{}{}", module.version, module.target,
                                 declarations, variables, definitions);
  for (std::size_t index = 0; index < module.files.size(); ++index) {
    text += fmt::format(".file {} {}\n", index + 1, string_literal(module.files[index]));
  }
  return text + inlined_names.section();
}

}  // namespace warpsim::isa
