#include "frontend/report/kernels.h"

#include <fmt/core.h>

#include <set>

#include "frontend/support/text.h"
#include "isa/symbols/names.h"

namespace warpsim::report {
namespace {

constexpr std::size_t most_listed = 20;

std::string without_spaces(std::string_view text) {
  std::string packed(text);
  std::erase(packed, ' ');
  return packed;
}

std::string list_of(const isa::Module& module, const std::vector<std::uint32_t>& kernels, std::string_view advice) {
  std::string text = fmt::format("{}:", advice);
  for (std::size_t index = 0; index < std::min(kernels.size(), most_listed); ++index) {
    const std::string& symbol = module.functions[kernels[index]].name;
    const std::string plain = isa::demangle(symbol);
    text += plain == symbol ? "\n  " + symbol : fmt::format("\n  {}  ({})", isa::shortened(plain), symbol);
  }
  if (kernels.size() > most_listed)
    text += fmt::format("\n  and {} more, which `warpsim inspect` lists", kernels.size() - most_listed);
  return text;
}

/// Empty if the name is not mangled. A type with commas in it counts as several.
std::vector<std::string> source_types_of(const std::string& symbol) {
  const std::string whole = isa::demangle(symbol), plain = isa::function_name(symbol);
  const std::string_view list = std::string_view(whole).substr(whole.find(plain) + plain.size());
  std::vector<std::string> types;
  if (list.size() <= 2) return types;
  for (const std::string_view type : support::split(list.substr(1, list.size() - 2), ','))
    types.emplace_back(support::trim(type));
  return types;
}

/// Newer compilers declare a `float` parameter as `.b32`, and `--arg a=2` must not give it the bits of an integer.
isa::Type type_in_use(const isa::Function& function, std::uint32_t variable, isa::Type declared) {
  using Kind = isa::Operand::Kind;
  std::set<std::uint32_t> holders;
  for (const isa::Instruction& instruction : function.body) {
    const bool copies = instruction.is(isa::Op::ld, isa::Op::mov);
    for (const isa::Operand& operand : instruction.operands) {
      const isa::Operand& source = operand.kind == Kind::address ? operand.parts.front() : operand;
      const bool is_value = operand.kind == Kind::address
                                ? source.kind == Kind::variable && source.index == variable
                                : source.kind == Kind::reg && !source.written && holders.contains(source.index);
      if (!is_value) continue;
      const isa::Type used = copies ? instruction.type() : operand.type;
      if (isa::bytes_of(used) != isa::bytes_of(declared)) continue;
      if (used == isa::Type::f32 || used == isa::Type::f64) return used;
      if (!copies && !isa::is_untyped(used)) return declared;
      if (copies && instruction.operands.front().kind == Kind::reg) holders.insert(instruction.operands.front().index);
    }
  }
  return declared;
}

}  // namespace

bool kernel_matches(std::string_view symbol, std::string_view name) {
  if (symbol == name) return true;
  const std::string wanted = without_spaces(name), plain = isa::function_name(symbol), whole = isa::demangle(symbol);
  for (const std::string& form : {plain, plain.substr(0, plain.find('<')), whole.substr(whole.find(plain)), whole}) {
    const std::string packed = without_spaces(form);
    if (packed == wanted || packed.ends_with("::" + wanted)) return true;
  }
  return false;
}

std::uint32_t find_kernel(const isa::Module& module, std::string_view name, std::string_view advice) {
  std::vector<std::uint32_t> kernels, matches;
  for (std::uint32_t index = 0; index < module.functions.size(); ++index) {
    const isa::Function& function = module.functions[index];
    if (!function.is_kernel || !function.is_defined) continue;
    if (function.name == name) return index;
    kernels.push_back(index);
    if (name.empty() || kernel_matches(function.name, name)) matches.push_back(index);
  }
  if (matches.size() == 1) return matches.front();
  if (kernels.empty()) {
    throw isa::InputError(
        fmt::format("{} has no kernel", module.name),
        "a kernel is a `.entry` in PTX or a `__global__` function in CUDA; a template must be instantiated");
  }
  if (matches.empty())
    throw isa::InputError(fmt::format("{} has no kernel `{}`", module.name, name), list_of(module, kernels, advice));
  throw isa::InputError(fmt::format("{} has {} kernels{}", module.name, matches.size(),
                                    name.empty() ? "" : fmt::format(" called `{}`", name)),
                        list_of(module, matches, advice));
}

std::vector<Parameter> parameters_of(const isa::Module& module, std::uint32_t function) {
  std::vector<Parameter> parameters;
  for (const isa::Operand& operand : module.functions[function].parameters) {
    if (operand.kind == isa::Operand::Kind::reg) {
      const isa::Register& reg = module.functions[function].registers[operand.index];
      parameters.push_back({reg.name, reg.type, isa::bytes_of(reg.type)});
    } else {
      const isa::Variable& variable = module.variables[operand.index];
      const bool is_bits = isa::is_untyped(variable.type) && !variable.is_array;
      parameters.push_back(
          {variable.name,
           is_bits ? type_in_use(module.functions[function], operand.index, variable.type) : variable.type,
           variable.size, variable.is_array});
    }
  }
  const std::vector<std::string> types = source_types_of(module.functions[function].name);
  for (std::size_t index = 0; types.size() == parameters.size() && index < types.size(); ++index) {
    Parameter& parameter = parameters[index];
    parameter.source_type = types[index];
    if (types[index] == "float" && parameter.type == isa::Type::b32) parameter.type = isa::Type::f32;
    if (types[index] == "double" && parameter.type == isa::Type::b64) parameter.type = isa::Type::f64;
  }
  return parameters;
}

std::string signature_of(const isa::Module& module, std::uint32_t function) {
  std::string text = isa::demangle(module.functions[function].name);
  unsigned number = 0;
  for (const Parameter& parameter : parameters_of(module, function)) {
    text += fmt::format("\n  {}. .{} {}{}", ++number, name_of(parameter.type), parameter.name,
                        parameter.is_struct ? fmt::format("[{}]", parameter.size / isa::bytes_of(parameter.type)) : "");
  }
  return text;
}

}  // namespace warpsim::report
