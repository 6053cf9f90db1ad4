#include <doctest/doctest.h>

#include <fstream>
#include <iterator>
#include <set>

#include "isa/form.h"
#include "isa/opcode.h"
#include "sim/exec/compute/bind.h"
#include "sim/exec/memory/atomic_math.h"

namespace warpsim::test {
namespace {

std::vector<std::string> spellings_of(const isa::InstructionRow& row, const isa::Form& form) {
  std::vector<std::string> spellings{std::string(row.name)};
  for (const isa::Choice& choice : form.choices) {
    std::vector<std::string> longer = choice.optional ? spellings : std::vector<std::string>{};
    for (const std::string& start : spellings) {
      for (const std::string_view word : choice.words) longer.push_back((start + '.').append(word));
    }
    spellings = std::move(longer);
  }
  return spellings;
}

/// The names in backquotes in one section of the manual's page.
std::set<std::string> names_under(const std::string& heading) {
  std::ifstream file(WARPSIM_INSTRUCTIONS_PAGE);
  const std::string page(std::istreambuf_iterator<char>(file), {});
  const std::size_t begin = page.find(heading);
  REQUIRE(begin != std::string::npos);
  const std::vector<std::string_view> pieces =
      isa::split(std::string_view(page).substr(begin, page.find("\n#", begin) - begin), '`');
  std::set<std::string> names;
  for (std::size_t index = 1; index < pieces.size(); index += 2) names.emplace(pieces[index]);
  return names;
}

TEST_CASE("every compute and atomic form of the table has a handler") {
  for (const isa::InstructionRow& row : isa::instruction_table()) {
    const bool is_atomic = row.category == isa::Category::atomic;
    const bool is_lowered_elsewhere = row.name == "mov" || row.name == "cvta" || row.name == "isspacep" ||
                                      row.name == "alloca" || row.name.starts_with("stack");
    if (!is_atomic && (row.category != isa::Category::compute || is_lowered_elsewhere)) continue;
    for (isa::Form& form : isa::forms_of(row)) {
      if (form.refused) continue;
      if (is_atomic) std::erase_if(form.choices, [](const isa::Choice& choice) { return choice.optional; });
      for (const std::string& spelling : spellings_of(row, form)) {
        const isa::Instruction instruction{.mnemonic = isa::match_opcode(spelling).mnemonic,
                                           .operands = std::vector<isa::Operand>(form.operands.size())};
        const bool is_bound = is_atomic ? sim::atomic_update(instruction, isa::Space::global) != nullptr
                                        : sim::bind_compute(instruction).handler != nullptr;
        CHECK_MESSAGE(is_bound, spelling);
      }
    }
  }
}

TEST_CASE("the manual lists the instructions of the table") {
  std::set<std::string> supported = names_under("## Supported"), refused = names_under("## Refused");
  for (const isa::InstructionRow& row : isa::instruction_table()) {
    std::set<std::string>& listed = row.category == isa::Category::unsupported ? refused : supported;
    CHECK_MESSAGE(listed.erase(std::string(row.name)) == 1, std::string(row.name));
  }
  CHECK(supported.empty());
  CHECK(refused.empty());
}

}  // namespace
}  // namespace warpsim::test
