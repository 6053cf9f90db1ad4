#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "isa/instruction.h"

namespace warpsim::isa {

struct InstructionRow {
  std::string_view name;
  Category category = Category::compute;
  std::string_view summary;
  /// In the notation that isa/form.h describes. A row of Category::unsupported has none.
  std::vector<std::string_view> forms;
  Op op = Op::unknown;
  DataFlow data_flow{};
};

/// Every instruction that is known, in the order of Op. The rows are written in isa/instructions.def.
std::span<const InstructionRow> instruction_table();

/// That of its row, as far as its types and modifiers leave that true.
DataFlow data_flow_of(const Instruction& instruction);

/// A line for each form that runs, such as `mul.(lo|hi).(u32|s32) d, a, b`. Braces hold what may be left out.
std::vector<std::string> syntax_of(const InstructionRow& row);

/// What a `$name` in a form stands for.
std::string_view word_set(std::string_view name);

/// Modifiers and types of real PTX that no instruction here runs, separated by `|`.
std::string_view refused_words();

}  // namespace warpsim::isa
