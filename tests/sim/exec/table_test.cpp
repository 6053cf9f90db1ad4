#include <doctest/doctest.h>

#include <fstream>
#include <iterator>
#include <set>

#include "isa/form.h"
#include "isa/opcode.h"
#include "isa/selector.h"
#include "sim/exec/compute/families.h"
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

/// The simulator's one switch picks the family. A form that is in none, or in the wrong one, is refused there.
bool is_in_a_family(const isa::Instruction& instruction) {
  using namespace sim::compute;
  if (instruction.is(isa::Op::cvt, isa::Op::cvt_pack)) return bind_convert(instruction).handler != nullptr;
  if (isa::video_fields(*instruction.mnemonic) != 0) return bind_video(instruction).handler != nullptr;
  return std::ranges::any_of(std::array{bind_move, bind_compare, bind_bits, bind_arithmetic},
                             [&](Family* family) { return family(instruction).handler != nullptr; });
}

TEST_CASE("every compute and atomic form of the table has a handler") {
  for (const isa::InstructionRow& row : isa::instruction_table()) {
    const bool is_atomic = row.category == isa::Category::atomic;
    const bool is_lowered_elsewhere = row.name == "mov" || row.name == "cvta" || row.name == "isspacep" ||
                                      row.name == "mapa" || row.name == "getctarank" || row.name == "alloca" ||
                                      row.name.starts_with("stack");
    if (!is_atomic && (row.category != isa::Category::compute || is_lowered_elsewhere)) continue;
    for (isa::Form& form : isa::forms_of(row)) {
      if (form.refused) continue;
      if (is_atomic) std::erase_if(form.choices, [](const isa::Choice& choice) { return choice.optional; });
      for (const std::string& spelling : spellings_of(row, form)) {
        const isa::Instruction instruction{.mnemonic = isa::match_opcode(spelling).mnemonic,
                                           .operands = std::vector<isa::Operand>(form.operands.size())};
        const bool is_bound =
            is_atomic ? sim::atomic_update(instruction, isa::Space::global) != nullptr : is_in_a_family(instruction);
        CHECK_MESSAGE(is_bound, spelling);
      }
    }
  }
}

TEST_CASE("the instructions that the manual names are in the table, and run or are refused as it says") {
  for (const bool is_refused : {false, true}) {
    for (const std::string& name : names_under(is_refused ? "## Refused" : "## Supported")) {
      if (name.starts_with("warpsim ")) continue;
      CAPTURE(name);
      const isa::Op op = isa::op_named(name);
      REQUIRE(op != isa::Op::unknown);
      CHECK((isa::instruction_table()[static_cast<std::size_t>(op)].category == isa::Category::unsupported) ==
            is_refused);
    }
  }
}

TEST_CASE("an opcode's enumerators and bits say what its words say") {
  const auto read = [](std::string_view spelling) { return isa::Instruction{isa::match_opcode(spelling).mnemonic}; };
  const isa::Instruction swap = read("atom.acquire.cta.global.cas.b32");
  CHECK(swap.is(isa::Op::red, isa::Op::atom));
  CHECK((swap.has(isa::Modifier::cas) && swap.has(isa::Modifier::acquire) && !swap.has(isa::Modifier::exch)));
  CHECK(swap.scope() == isa::Scope::block);
  CHECK(read("membar.gl").scope() == isa::Scope::device);
  CHECK(read("fence.sc.sys").scope() == isa::Scope::system);
  const isa::MatrixForm product = read("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32").mnemonic->matrix;
  CHECK((product.m == 16 && product.n == 8 && product.k == 8 && product.first_by_row && !product.second_by_row));
  CHECK(isa::data_flow_of(read("add.u32")).flow == isa::Flow::carry);
  CHECK(isa::data_flow_of(read("add.f32")).flow == isa::Flow::mix);
  CHECK(isa::data_flow_of(read("selp.f32")).moved_sources == 2);
}

}  // namespace
}  // namespace warpsim::test
