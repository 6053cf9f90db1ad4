#include <doctest/doctest.h>

#include "sim/harness.h"

using namespace warpsim::test;

namespace {

/// What the fault says of the index %r1, which `body` makes from the word %r0 in memory: "exact as_used", or nothing.
std::string wrap_in(std::uint32_t word, const std::string& body, const std::string& type = "s32") {
  const std::string kernel = "ld.global.u32 %r0, [%data]; " + body + " mul.wide." + type +
                             " %rd0, %r1, 4; add.u64 %rd1, %data, %rd0; ld.global.u32 %r9, [%rd1];";
  std::vector<std::string> answers;
  for (const bool shortcuts : {true, false}) {
    const Run run =
        run_body(kernel, {.block = {1}, .data = Words(4, word), .options = {.threads = 1, .shortcuts = shortcuts}});
    REQUIRE(run.summary() == "error:out-of-bounds 1");
    const std::vector<std::string>& operands = run.findings[0].operands;
    answers.push_back(operands.empty() ? "" : operands.at(0) + " " + operands.at(1));
  }
  CHECK(answers[0] == answers[1]);
  return answers[0];
}

}  // namespace

TEST_CASE("a fault says that its index has wrapped") {
  CHECK(wrap_in(50'000, "mad.lo.s32 %r1, %r0, %r0, %t;") == "2500000000 -1794967296");
  CHECK(wrap_in(70'000, "shl.b32 %r2, %r0, 16; add.s32 %r1, %r2, 1;", "u32") == "4587520001 292552705");
  CHECK(wrap_in(0, "add.s32 %r1, %r0, -1;", "u32") == "-1 4294967295");
  CHECK(wrap_in(50'000, ".local .u32 at; mul.lo.s32 %r2, %r0, %r0; st.local.u32 [at], %r2; ld.local.u32 %r1, [at];") ==
        "2500000000 -1794967296");
  CHECK(wrap_in(1 << 30, "mov.u32 %r1, 0; LAP: add.s32 %r1, %r1, %r0; setp.gt.s32 %p0, %r1, 0; @%p0 bra LAP;") ==
        "2147483648 -2147483648");
}

TEST_CASE("an index that is merely wrong has not wrapped") {
  CHECK(wrap_in(0, "add.s32 %r1, %r0, -1;").empty());
  CHECK(wrap_in(0x8000'0000, "add.s32 %r1, %r0, 5;").empty());
  CHECK(wrap_in(40'000, "mul.lo.s32 %r1, %r0, %r0;").empty());
  CHECK(wrap_in(0xffff'ffff, "add.s32 %r1, %r0, 9;", "u32").empty());
  CHECK(wrap_in(7, "mul.lo.s32 %r2, %r0, 0x9e3779b9; shr.u32 %r1, %r2, 8;", "u32").empty());
  CHECK(wrap_in(3, "mov.u32 %r1, 7; LAP: sub.s32 %r1, %r1, %r0; setp.gt.s32 %p0, %r1, 0; @%p0 bra LAP;").empty());
}
