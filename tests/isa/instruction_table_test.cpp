#include "isa/instruction_table.h"

#include <set>

#include "isa/form.h"
#include "isa/opcode.h"
#include "ptx_support.h"

using namespace warpsim::isa;
using namespace warpsim::isa::testing;

namespace {

std::string register_for(Type type) {
  if (type == Type::pred) return "%p1";
  if (bits_of(type) <= 16) return bits_of(type) == 16 ? "%h1" : "%c1";
  return bits_of(type) == 32 ? "%r1" : "%rd1";
}

std::string operand_for(const OperandRule& rule) {
  using Shape = OperandRule::Shape;
  if (rule.shape == Shape::constant) return "4";
  if (rule.shape == Shape::address) return "[%rd2+-16]";
  if (rule.shape == Shape::label) return "top";
  if (rule.shape == Shape::labels) return "list";
  if (rule.shape == Shape::factor) return "%rd1";
  std::string text = register_for(rule.type);
  if (rule.shape == Shape::pair) return text + "|%p2";
  if (rule.shape != Shape::vector && rule.shape != Shape::axes && rule.shape != Shape::texel) return text;
  for (unsigned part = 1; part < rule.length; ++part) text += ", " + register_for(rule.type);
  if (rule.shape == Shape::texel) return "[%rd2, {" + text + "}]";
  return "{" + text + (rule.may_have_predicate ? "}|%p2" : "}");
}

// Even turns fill the optional places and odd turns leave them out, so that all turns together use every word.
std::string spelling_for(const InstructionRow& row, const Form& form, std::size_t turn) {
  std::string spelling(row.name);
  for (const Choice& choice : form.choices) {
    if (!choice.optional || turn % 2 == 0) spelling += "." + std::string(choice.words[turn / 2 % choice.words.size()]);
  }
  if (const std::size_t width = spelling.find("m64nN"); width != std::string::npos)
    spelling.replace(width + 4, 1, "24");
  return spelling;
}

std::string statement_for(const std::string& spelling, bool with_optional) {
  std::string operands;
  for (const OperandRule& rule : match_opcode(spelling).operands) {
    if (!rule.optional || with_optional) operands += (operands.empty() ? " " : ", ") + operand_for(rule);
  }
  return spelling + operands;
}

const InstructionRow& row_named(std::string_view name) {
  return *std::ranges::find(instruction_table(), name, &InstructionRow::name);
}

}  // namespace

TEST_CASE("every form of the table parses as its row and prints as it was written") {
  for (const InstructionRow& row : instruction_table()) {
    if (row.category == Category::call) continue;
    for (const Form& form : forms_of(row)) {
      if (form.refused) continue;
      std::size_t turns = 2;
      for (const Choice& choice : form.choices) turns = std::max(turns, 2 * choice.words.size());
      for (std::size_t turn = 0; turn < turns; ++turn) {
        const std::string statement = statement_for(spelling_for(row, form, turn), turn % 2 == 0);
        CAPTURE(statement);
        const Module module = parse(kernel("list: .branchtargets top; top: " + statement + ";"));
        CHECK(module.at({0, 0}).is(row.name));
        CHECK(module.at({0, 0}).category() == row.category);
        if (row.name != "brx.idx") CHECK(print_instruction(module, {0, 0}) == statement);
      }
    }
  }
}

TEST_CASE("rows have their own names, a summary and syntax lines") {
  std::set<std::string_view> names;
  for (const InstructionRow& row : instruction_table()) {
    CHECK(names.insert(row.name).second);
    CHECK(row.summary.ends_with('.'));
    CHECK(syntax_of(row).empty() == (row.category == Category::unsupported));
    CHECK(std::ranges::is_sorted(forms_of(row), {}, &Form::refused));
  }
  CHECK(syntax_of(row_named("addc")).front() == "addc{.cc}.(u32|u64|s32|s64) d, a, b");
  CHECK(syntax_of(row_named("shfl")).front() == "shfl.sync.(up|down|bfly|idx).b32 d{|p}, a, lane, clamp, members");
}

TEST_CASE("modifiers may stand in any order, and the first state space is the instruction's") {
  const Mnemonic atom = *match_opcode("atom.add.shared::cta.gpu.relaxed.u32").mnemonic;
  CHECK(atom.space == Space::shared);
  CHECK(atom.modifiers == std::vector<std::string>{"add", "shared::cta", "gpu", "relaxed"});
  CHECK(match_opcode("cp.async.cg.shared.global").mnemonic->space == Space::shared);
  CHECK(match_opcode("cvt.rn.f16.f32").mnemonic->types == std::vector{Type::f16, Type::f32});
}

TEST_CASE("fragments have the sizes of the manual") {
  const auto lengths = [](const char* spelling) {
    std::string text;
    for (const OperandRule& rule : match_opcode(spelling).operands) text += std::to_string(rule.length);
    return text;
  };
  CHECK(lengths("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32") == "4424");
  CHECK(lengths("mma.sync.aligned.m8n8k4.row.col.f32.f16.f16.f16") == "8224");
  CHECK(lengths("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64") == "2112");
  CHECK(lengths("mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.xor.popc") == "4424");
  CHECK(lengths("wmma.mma.sync.aligned.row.col.m8n32k16.f16.f32") == "4888");
  CHECK(lengths("wmma.mma.sync.aligned.row.col.m8n32k16.s32.s8.s8.s32") == "8148");
  CHECK(lengths("wmma.mma.sync.aligned.row.col.m32n8k16.f32.bf16.bf16.f32") == "8828");
}
