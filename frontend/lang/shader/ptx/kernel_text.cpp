#include "frontend/lang/shader/ptx/kernel_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "sim/bits.h"
#include "sim/hardware.h"

namespace warpsim::shader {
namespace {

std::string with_identifier_characters(std::string_view name) {
  std::string text(name);
  std::ranges::replace_if(
      text, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return text;
}

std::string string_literal(std::string_view path) {
  std::string text = "\"";
  for (const char letter : path) {
    if (letter == '"' || letter == '\\') text += '\\';
    text += std::iscntrl(static_cast<unsigned char>(letter)) != 0 ? '?' : letter;
  }
  return text + '"';
}

std::string register_list(const Value& values, std::string_view stem) {
  std::vector<std::string> parts;
  for (const Scalar& value : values)
    parts.push_back(fmt::format(".reg .{} {}{}", name_of(value.rep), stem, parts.size()));
  return fmt::format("({})", fmt::join(parts, ", "));
}

std::string names_section(const std::map<std::string, std::size_t>& functions) {
  std::string text;
  for (const auto& [name, number] : functions) {
    text += fmt::format("$name{}:\n  .b8 {}\n", number,
                        fmt::join(std::vector<std::uint8_t>(name.c_str(), name.c_str() + name.size() + 1), ", "));
  }
  return text.empty() ? "" : fmt::format(".section .debug_str\n{{\n{}}}\n", text);
}

// Prints statements, and names each register when it first appears.
class BodyPrinter {
 public:
  explicit BodyPrinter(const std::vector<RegisterInfo>& registers) : registers_(registers), names_(registers.size()) {}

  std::string print(const Statement& statement) {
    if (statement.kind == Statement::Kind::label) return statement.text + ":\n";
    std::string text = "  ";
    if (statement.guard.is_register()) text += (statement.guard_negated ? "@!" : "@") + operand(statement.guard) + ' ';
    if (statement.kind == Statement::Kind::jump) text += "bra ";
    Value operands = statement.results;
    operands.insert(operands.end(), statement.inputs.begin(), statement.inputs.end());
    std::size_t next = 0;
    for (const char letter : statement.text) text += letter == '?' ? operand(operands.at(next++)) : std::string{letter};
    return text + ";\n";
  }

  std::string declarations() const {
    std::string text;
    for (const auto& [rep, count] : numbered_) {
      text += fmt::format("  .reg .{} %{}<{}>;\n", name_of(rep), prefix(rep), count);
    }
    return text + named_declarations_;
  }

 private:
  static std::string_view prefix(Rep rep) {
    constexpr std::array<std::string_view, 6> prefixes{"p", "h", "r", "rd", "f", "fd"};
    return prefixes[static_cast<std::size_t>(rep)];
  }

  std::string operand(const Scalar& value) {
    if (value.is_register()) return register_name(value.bits);
    const Scalar number = value.is_constant() ? value : constant(value.rep, 0);
    if (number.rep == Rep::f32) return fmt::format("0f{:08X}", number.bits);
    if (number.rep == Rep::f64) return fmt::format("0d{:016X}", number.bits);
    constexpr std::int64_t small = 1 << 20;
    const bool is_small = number.as_signed() > -small && number.as_signed() < small;
    return is_small ? std::to_string(number.as_signed()) : fmt::format("{:#x}", number.bits);
  }

  const std::string& register_name(std::uint64_t number) {
    std::string& name = names_[number];
    if (!name.empty()) return name;
    const RegisterInfo& info = registers_[number];
    if (info.name.empty()) return name = fmt::format("%{}{}", prefix(info.rep), numbered_[info.rep]++);
    const std::string stem = with_identifier_characters(info.name);
    name = fmt::format("%{}${}", stem, versions_[stem]++);
    named_declarations_ += fmt::format("  .reg .{} {};\n", name_of(info.rep), name);
    return name;
  }

  const std::vector<RegisterInfo>& registers_;
  std::vector<std::string> names_;
  std::map<Rep, unsigned> numbered_;
  std::map<std::string, unsigned> versions_;
  std::string named_declarations_;
};

}  // namespace

std::string_view name_of(Rep rep) {
  constexpr std::array<std::string_view, 6> names{"pred", "b16", "u32", "u64", "f32", "f64"};
  return names[static_cast<std::size_t>(rep)];
}

std::string KernelText::identifier(std::string_view wanted) {
  std::string stem = with_identifier_characters(wanted);
  if (stem.empty() || stem == "_" || std::isdigit(static_cast<unsigned char>(stem[0])) != 0) stem = "unnamed" + stem;
  if (identifiers_.insert(stem).second) return stem;
  return *identifiers_.insert(fmt::format("{}${}", stem, identifiers_.size())).first;
}

const std::string& KernelText::c_string(const std::string& text) {
  const auto [entry, is_new] = strings_.try_emplace(text, fmt::format("$text{}", strings_.size()));
  if (is_new) {
    const std::vector<std::uint8_t> bytes(text.c_str(), text.c_str() + text.size() + 1);
    module_declarations_.insert(
        fmt::format(".global .b8 {}[{}] = {{{}}};", entry->second, bytes.size(), fmt::join(bytes, ", ")));
  }
  return entry->second;
}

const std::pair<isa::Space, std::string>& KernelText::table(std::string_view name,
                                                            const std::vector<std::uint8_t>& bytes) {
  const auto [entry, is_new] = tables_.try_emplace(bytes);
  if (is_new) {
    table_bytes_ += sim::round_up(bytes.size(), 16);
    const isa::Space space = table_bytes_ <= sim::hardware::constant_bytes ? isa::Space::constant : isa::Space::global;
    entry->second = {space, identifier(name)};
    module_declarations_.insert(fmt::format(".{} .align 16 .b8 {}[{}] = {{{}}};", isa::name_of(space),
                                            entry->second.second, bytes.size(), fmt::join(bytes, ", ")));
  }
  return entry->second;
}

const std::string& KernelText::unset_variable(Id variable, std::string_view name) {
  std::string& symbol = unset_variables_[variable];
  if (symbol.empty()) symbol = identifier(name);
  return symbol;
}

void KernelText::declare_function(std::string_view name, const Value& results, const Value& arguments) {
  module_declarations_.insert(fmt::format(".extern .func {}{}{};",
                                          results.empty() ? "" : register_list(results, "%out") + ' ', name,
                                          register_list(arguments, "%in")));
}

std::uint32_t KernelText::add_call(const Line& site, const std::string& function) {
  // The whole chain is printed at each change of line, so a deeper call takes the place of its caller.
  constexpr std::size_t deepest = 16;
  const Line kept = calls_[site.call].depth < deepest ? site : calls_[site.call].site;
  const std::size_t number = function_numbers_.try_emplace(function, function_numbers_.size()).first->second;
  calls_.push_back({kept, number, calls_[kept.call].depth + 1});
  return calls_.size() - 1;
}

std::string KernelText::print(const std::vector<Statement>& code, const std::vector<RegisterInfo>& registers,
                              const std::array<std::uint32_t, 3>& block, const std::map<Id, std::string>& files) const {
  BodyPrinter printer(registers);
  std::string body, file_directives;
  std::map<Id, std::size_t> file_numbers;
  std::set<std::string> addresses;
  const auto place_of = [&](const Line& line) {
    const auto [file, is_new] = file_numbers.try_emplace(line.file, file_numbers.size() + 1);
    if (is_new) file_directives += fmt::format(".file {} {}\n", file->second, string_literal(files.at(line.file)));
    return fmt::format("{} {} 0", file->second, line.number);
  };
  // The outermost call comes first, since `inlined_at` means the latest `.loc` at that place.
  const auto directives_of = [&](Line line) {
    std::string text;
    for (; line.call != 0; line = calls_[line.call].site) {
      const Call& call = calls_[line.call];
      const std::string place = place_of(line);
      text.insert(0, fmt::format("  .loc {}, function_name $name{}, inlined_at {}\n", place, call.function,
                                 place_of(call.site)));
    }
    return fmt::format("  .loc {}\n{}", place_of(line), text);
  };
  Line line;
  for (const Statement& statement : code) {
    if (statement.kind != Statement::Kind::label && statement.line != line && files.contains(statement.line.file)) {
      line = statement.line;
      body += directives_of(line);
    }
    body += printer.print(statement);
    if (statement.text.starts_with("ld.local")) addresses.insert(statement.text.substr(statement.text.find('[')));
  }
  std::string text = ".version 7.8\n.target sm_80\n.address_size 64\n\n" + file_directives;
  for (const std::string& declaration : module_declarations_) text += declaration + '\n';
  text += fmt::format("\n.visible .entry {}({}{})\n.reqntid {}\n{{\n", name_, parameters_.empty() ? "" : "\n  ",
                      fmt::join(parameters_, ",\n  "), fmt::join(block, ", "));
  for (const std::string& declaration : variables_) text += fmt::format("  {};\n", declaration);
  for (const auto& [variable, symbol] : unset_variables_) {
    if (addresses.contains('[' + symbol + ']')) text += fmt::format("  .local .b64 {};\n", symbol);
  }
  return text + printer.declarations() + '\n' + body + "}\n" + names_section(function_numbers_);
}

}  // namespace warpsim::shader
