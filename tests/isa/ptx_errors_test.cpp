#include <random>

#include "ptx_support.h"

using namespace warpsim::isa;
using namespace warpsim::isa::testing;

namespace {

void check_error(const std::string& text, const char* message, const char* help = "") {
  const InputError error = error_of(text);
  CHECK(doctest::String(error.what()) == doctest::Contains(message));
  CHECK(doctest::String(error.help().c_str()) == doctest::Contains(help));
  CHECK(error.position().line > 0);
}

}  // namespace

TEST_CASE("an error has its file, line, column and text") {
  const Position position = error_of(kernel("exit;\r\n  add.s32 %r1, %r2, %f1;\r")).position();
  CHECK(position.file == "test.ptx");
  CHECK(position.line == 3);
  CHECK(position.column == 21);
  CHECK(position.line_text == "  add.s32 %r1, %r2, %f1;");
}

TEST_CASE("a missing semicolon is reported where it belongs") {
  for (const char* statement : {"mov.u32 %r1, 1", "membar.gl", ".reg .b32 x"}) {
    const InputError error = error_of(kernel(std::string(statement) + "\nexit;"));
    CHECK(error.what() == doctest::Contains("expected `;`"));
    CHECK(error.position().line == 2);
  }
}

TEST_CASE("misspellings get a suggestion") {
  check_error(kernel("mvo.u32 %r1, 1;"), "unknown instruction `mvo.u32`", "`mov.u32`");
  check_error(kernel("mbarrier.int.b64 [%r1], 1;"), "unknown instruction", "`mbarrier.init.b64`");
  check_error(kernel("ld.gloabl.u32 %r1, [%rd1];"), "`ld` does not take `.gloabl`", "`.global`");
  check_error(kernel("ld.gloabl.b128 %r1, [%rd1];"), "`.gloabl`");
  check_error(kernel("mov.u32 %r1, %tdi.x;"), "undeclared register `%tdi.x`", "`%tid.x`");
  check_error(kernel("mov.u32 %r16, 0;"), "undeclared register `%r16`", "`%r0` to `%r15`");
  check_error(kernel("mov.u32 r1, 0;"), "undeclared name `r1`", "`%r1`");
  check_error(kernel("ld.param.u64 %rd1, [dat];"), "undeclared name `dat`", "`data`");
  check_error(kernel("loop: bra lop;"), "unknown label `lop`", "`loop`");
  check_error(kernel("{ inner: exit; } bra inner;"), "unknown label `inner`", "block");
  check_error(kernel(".reg .u23 x;"), "unknown type `.u23`", "`.u32`");
  check_error(kernel(".shraed .u32 x;"), "`.shraed` is no directive", "`.shared`");
  check_error(".entyr k {}", "unknown directive `.entyr`", "`.entry`");
}

TEST_CASE("operands must fit their instruction") {
  check_error(kernel("mul.s32 %r1, %r2, %r3;"), "lacks a modifier", "mul.(lo|hi)");
  check_error(kernel("add.s32 %r1, %r2;"), "takes 3 operands, not 2");
  check_error(kernel("setp.eq.and.s32 %p1, %r1, %r2;"), "takes 4 operands, not 3");
  check_error(kernel("add.s32 %r1 %r2, %r3;"), "expected `,` or `;`");
  check_error(kernel("add.s64 %rd1, %rd1, %r1;"), "`%r1` is a `.b32` register, but `add.s64` needs `.s64`");
  check_error(kernel("add.f32 %f1, %u1, %f1;"), "type mismatch");
  check_error(kernel("ld.u64 %r1, [%rd1];"), "type mismatch");
  check_error(kernel("add.s32 %r1, %r1, 1.5;"), "needs a `.s32`");
  check_error(kernel("mov.f32 %f1, 0x3f800000;"), "needs a `.f32`", "0f3F800000");
  check_error(kernel("mov.u32 %tid.x, 1;"), "a register to write");
  check_error(kernel("ld.u32 %r1, %rd1;"), "needs an address");
  check_error(kernel("ld.global.u64 %rd1, [data];"), "`.global` address", "`data` is in `.param`");
  check_error(kernel("ld.v4.u32 {%r1, %r2}, [%rd1];"), "a vector of 4");
  check_error(kernel("mov.b64 %rd1, {%h1, %h2, %h3};"), "2 or 4 pieces");
  check_error(kernel("cp.async.wait_group %r1;"), "a constant");
  check_error(kernel("lop3.or.b32 %r1, %r1, %r1, %r1, 1, %p1;"), "two destinations");
  check_error(kernel("@%r1 exit;"), "a guard must be");
}

TEST_CASE("calls must fit their function") {
  const std::string callee = ".func f(.param .b32 a);";
  check_error(callee + kernel("call f;"), "has 1 parameter, but the call has 0");
  check_error(callee + kernel(".param .b64 x; call f, (x);"), "argument 1 of the call has 8 bytes");
  check_error(kernel("call k, (%rd1);"), "a kernel cannot be called");
  check_error(kernel("call %rd1, (%r1);"), "needs a `.callprototype`");
  check_error(callee + ".func f(.param .b64 a) {}", "differs from its declaration");
}

TEST_CASE("declarations and syntax") {
  check_error(".address_size 32", "`.address_size 32` is not supported");
  check_error(".entry k {} .entry k {}", "already defined on line 1");
  check_error(kernel(".reg .b32 x, x;"), "`x` is declared twice");
  check_error(kernel("a: a: exit;"), "label `a` is defined twice");
  check_error(".global .u8 a[2] = {1, 2, 3};", "too many values");
  check_error(".shared .u8 a = 1;", "only `.global` and `.const`");
  check_error(".global .align 3 .u8 a;", "power of two");
  check_error(".global .u8 a[1 / 0];", "`/` is not defined");
  check_error(".global .u64 a = 18446744073709551616;", "fits 64 bits");
  check_error(".entry k { exit;", "`{` is never closed");
  check_error(".entry k { tcgen05.fence {a, b; } exit; }", "expected `}`");
  check_error(".entry k { .reg .v2 .b32 v; .reg .b32 r; mov.b32 r, {v, %aggr_smem_size}; }",
              "the vector `v` cannot be used");
  check_error(".entry k { .reg .v2 .b32 v; .reg .b32 r; st.b32 [v], %aggr_smem_size; }",
              "the vector `v` cannot be used");
  check_error(".entry k { .reg .v2 .b32 v; call v, (%aggr_smem_size); }", "the vector `v` cannot be used");
  check_error("/* .entry", "comment is never closed");
  check_error(".file 1 \"a\\", "string is never closed");
  check_error("#include <cuda.h>", "preprocessor");
  check_error("\177ELF", "unexpected byte 0x7f");
}

TEST_CASE("input past a limit is refused") {
  const auto nested = [](char open, char close) { return std::string(100000, open) + std::string(100000, close); };
  check_error(kernel(nested('{', '}')), "nest at most");
  check_error(kernel("mov.u32 %r1, " + nested('(', ')') + ";"), "nest at most");
  check_error(".global .u64 a[0x4000000000000000][4];", "at most 16 GiB");
  check_error(".global .u8 a[2][1000000000] = {{1}, {2}};", "at most 256 MiB");
  check_error(".global .u8 a<2000000000>;", "at most 65536");
  check_error(".global .u8 " + std::string(1000, 'a') + "<60000>;", "at most 256 characters");
}

TEST_CASE("lines may end in a carriage return alone") {
  CHECK(parse("// A comment.\r.entry k() {\r  exit;\r}").functions.at(0).body.at(0).line == 3);
}

TEST_CASE("a damaged file is either refused or still prints as a fixed point") {
  const std::string intact =
      ".file 1 \"a.cu\" .global .u64 g[][2] = {{f, generic(g)+8}, {1}}; .func (.reg .b32 r) f(.param .b32 a);" +
      kernel(R"(.loc 1 2 3
    .loc 1 4 5, function_name n, inlined_at 1 2 3
    .reg .v2 .f32 v; t: .branchtargets a, b; a: @!%p1 brx.idx %r1, t;
    { .param .b32 x; s: .callprototype (.param .b32 _) _ (.param .b32 _); call (x), %rd1, (1), s; call (%r1), f, (x); }
    b: ld.global.v2.f32 v, [g+(2*4)]; mov.b64 {%r1, _}, %rd1; setp.lt.f32 %p1|%p2, v.x, -1.5; mov.u32 %r2, %pm0;)");
  parse(intact);
  std::mt19937 random(1);
  for (int round = 0; round < 4000; ++round) {
    std::string text = intact;
    text.replace(random() % text.size(), random() % 6, intact.substr(random() % intact.size(), random() % 6));
    CAPTURE(text);
    if (error_of(text).position().line == 0) parse(text);
  }
}
