#include <fmt/core.h>

#include "frontend/cli/commands.h"
#include "frontend/support/streams.h"
#include "frontend/support/text.h"
#include "isa/instruction_table.h"
#include "isa/suggest.h"

namespace warpsim::cli {
namespace {

constexpr const char* isa_usage = R"(Usage: warpsim isa [OPCODE...]

Lists the PTX instructions, or shows the forms of those named. In a form, braces hold what may be left out.
)";

constexpr const char* isa_examples = R"(Examples:
  warpsim isa
  warpsim isa shfl
  warpsim isa ld.global.v4.f32
)";

constexpr std::size_t line_width = 110;

bool is_supported(const isa::InstructionRow& row) { return row.category != isa::Category::unsupported; }

/// Whether `name` is `stem` with or without further parts.
bool extends(std::string_view name, std::string_view stem) {
  return name.starts_with(stem) && (name.size() == stem.size() || name[stem.size()] == '.');
}

std::string overview() {
  std::size_t widest = 0;
  for (const isa::InstructionRow& row : isa::instruction_table())
    widest = std::max(widest, is_supported(row) ? row.name.size() : 0);
  std::string text;
  Words refused{""};
  for (const isa::InstructionRow& row : isa::instruction_table()) {
    if (is_supported(row)) {
      text += fmt::format("{:<{}}  {}\n", row.name, widest, row.summary);
      continue;
    }
    if (refused.back().size() + row.name.size() > line_width) refused.emplace_back();
    refused.back() += fmt::format(" {}", row.name);
  }
  return fmt::format("{}\nRefused when a kernel that needs them is launched:\n {}\n", text,
                     support::join(refused, "\n "));
}

std::string reference(const std::string& opcode) {
  std::string text;
  Words names;
  for (const isa::InstructionRow& row : isa::instruction_table()) {
    names.emplace_back(row.name);
    if (!extends(row.name, opcode) && !extends(opcode, row.name)) continue;
    text += fmt::format("{}{}: {}\n", text.empty() ? "" : "\n", row.name, row.summary);
    if (!is_supported(row)) text += "  Not supported: a kernel that needs it is refused.\n";
    for (const std::string& form : isa::syntax_of(row)) text += fmt::format("  {}\n", form);
  }
  if (!text.empty()) return text;
  const std::optional<std::string> meant = isa::nearest(opcode.substr(0, opcode.find('.')), names);
  throw isa::InputError(fmt::format("there is no instruction `{}`", opcode),
                        meant ? isa::did_you_mean(meant) : "`warpsim isa` lists them");
}

}  // namespace

Syntax isa_syntax() {
  Syntax syntax{isa_usage, isa_examples};
  for (const isa::InstructionRow& row : isa::instruction_table()) syntax.operand_choices.emplace_back(row.name);
  return syntax;
}

int isa_command(const Words& words) {
  const std::optional<Operands> operands = CommandLine(isa_usage, isa_examples).parse(words);
  if (!operands) return 0;
  Words pages;
  for (const std::string& opcode : operands->files) pages.push_back(reference(support::lower_case(opcode)));
  support::write_stdout(pages.empty() ? overview() : support::join(pages, "\n"));
  return 0;
}

}  // namespace warpsim::cli
