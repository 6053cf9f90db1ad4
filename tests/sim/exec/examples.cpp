#include "examples.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "isa/opcode.h"
#include "sim/harness.h"

namespace warpsim::test {
namespace {

std::string register_type(unsigned bits) { return bits == 1 ? "pred" : fmt::format("b{}", std::max(bits, 16U)); }

}  // namespace

std::vector<std::uint64_t> run_statements(const std::string& statements, unsigned result_bits) {
  constexpr unsigned lanes = 32, first_result = 1024;
  const std::string widen =
      result_bits == 1 ? "selp.u64 %rd0, 1, 0, %d;" : fmt::format("cvt.u64.u{} %rd0, %d;", result_bits);
  const Run run =
      run_body(fmt::format("{{ .shared .align 32 .b8 tile[4096]; .reg .b32 %lane; .reg .b64 %memory; .reg .{} %d;"
                           "mov.u32 %lane, %t; mov.u64 %memory, %data; {} {} mad.wide.u32 %mine, %t, 8, %data; st.u64 "
                           "[%mine+{}], %rd0; }}",
                           register_type(result_bits), statements, widen, 4 * first_result),
               {.data = Words(first_result + 2 * lanes)});
  CHECK_MESSAGE(run.findings.empty(), run.summary());
  std::vector<std::uint64_t> results(lanes);
  for (unsigned lane = 0; lane < lanes; ++lane) {
    results[lane] = run.data[first_result + 2 * lane] | std::uint64_t{run.data[first_result + 2 * lane + 1]} << 32;
  }
  return results;
}

void check_examples(std::initializer_list<Example> examples) {
  for (const Example& example : examples) {
    const std::vector<isa::OperandRule> rules = isa::match_opcode(example.opcode).operands;
    std::string setup, statement = example.opcode + " %d";
    for (std::size_t index = 0; index < example.sources.size(); ++index) {
      const isa::OperandRule& rule = rules.at(index + 1);
      setup += fmt::format(".reg .{0} s{1}; mov.{0} s{1}, {2:#x}; ", register_type(isa::bits_of(rule.type)), index,
                           example.sources[index]);
      const bool is_constant = rule.shape == isa::OperandRule::Shape::constant;
      statement += is_constant ? fmt::format(", {}", example.sources[index]) : fmt::format(", s{}", index);
    }
    INFO(setup, statement);
    const std::uint64_t result = run_statements(setup + statement + ";", isa::bits_of(rules[0].type)).back();
    CHECK(fmt::format("{:#x}", result) == fmt::format("{:#x}", example.result));
  }
}

}  // namespace warpsim::test
