#include "frontend/cli/kernels.h"

#include <fmt/core.h>

#include "frontend/report/text.h"

namespace warpsim::cli {
namespace {

constexpr std::size_t most_listed = 20;

std::string without_spaces(std::string_view text) {
  std::string packed(text);
  std::erase(packed, ' ');
  return packed;
}

std::string list_of(const isa::Module& module, const std::vector<std::uint32_t>& kernels) {
  std::string text = "choose one with `--kernel`:";
  for (std::size_t index = 0; index < std::min(kernels.size(), most_listed); ++index) {
    const std::string& symbol = module.functions[kernels[index]].name;
    const std::string plain = report::demangle(symbol);
    text += plain == symbol ? "\n  " + symbol : fmt::format("\n  {}  ({})", plain, symbol);
  }
  if (kernels.size() > most_listed)
    text += fmt::format("\n  and {} more, which `warpsim inspect` lists", kernels.size() - most_listed);
  return text;
}

}  // namespace

bool kernel_matches(std::string_view symbol, std::string_view name) {
  if (symbol == name) return true;
  const std::string wanted = without_spaces(name), plain = report::function_name(symbol),
                    whole = report::demangle(symbol);
  for (const std::string& form : {plain, plain.substr(0, plain.find('<')), whole.substr(whole.find(plain)), whole}) {
    const std::string packed = without_spaces(form);
    if (packed == wanted || packed.ends_with("::" + wanted)) return true;
  }
  return false;
}

std::uint32_t find_kernel(const isa::Module& module, std::string_view name) {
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
    throw isa::InputError(fmt::format("{} has no kernel `{}`", module.name, name), list_of(module, kernels));
  throw isa::InputError(fmt::format("{} has {} kernels{}", module.name, matches.size(),
                                    name.empty() ? "" : fmt::format(" called `{}`", name)),
                        list_of(module, matches));
}

std::vector<Parameter> parameters_of(const isa::Module& module, std::uint32_t function) {
  std::vector<Parameter> parameters;
  for (const isa::Operand& operand : module.functions[function].parameters) {
    if (operand.kind == isa::Operand::Kind::reg) {
      const isa::Register& reg = module.functions[function].registers[operand.index];
      parameters.push_back({reg.name, reg.type, isa::bytes_of(reg.type)});
    } else {
      const isa::Variable& variable = module.variables[operand.index];
      parameters.push_back({variable.name, variable.type, variable.size, variable.is_array});
    }
  }
  return parameters;
}

std::string signature_of(const isa::Module& module, std::uint32_t function) {
  std::string text = report::demangle(module.functions[function].name);
  unsigned number = 0;
  for (const Parameter& parameter : parameters_of(module, function)) {
    text += fmt::format("\n  {}. .{} {}{}", ++number, name_of(parameter.type), parameter.name,
                        parameter.is_struct ? fmt::format("[{}]", parameter.size / isa::bytes_of(parameter.type)) : "");
  }
  return text;
}

}  // namespace warpsim::cli
