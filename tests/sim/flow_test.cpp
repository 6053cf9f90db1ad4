#include <doctest/doctest.h>

#include "sim/harness.h"

using namespace warpsim;
using namespace warpsim::test;

TEST_CASE("the fall-through side runs first, and both sides rejoin") {
  const Run run = run_body(R"(
    setp.lt.u32 %p0, %t, 8; @%p0 bra LOW;
    activemask.b32 %r0; st.global.u32 [%data], %r0; bra JOIN;
    LOW: ld.global.u32 %r0, [%data]; st.global.u32 [%data+4], %r0;
    JOIN: activemask.b32 %r0; st.global.u32 [%data+8], %r0;)",
                           {.options = {.threads = 1, .checks = {false, false, false}}});
  CHECK(run.data[1] == 0xffffff00);
  CHECK(run.data[2] == 0xffffffff);
  CHECK(run.stats.flow.branches == 1);
  CHECK(run.stats.flow.divergent_branches == 1);
  CHECK(run.stats.max_stack_depth == 3);
}

TEST_CASE("lanes that return early leave the mask, and the others rejoin") {
  const Run run = run_body(R"(
    setp.ge.u32 %p0, %t, 16; @%p0 bra JOIN;
    setp.lt.u32 %p1, %t, 4; @%p1 ret;
    mov.u32 %r1, 1;
    JOIN: activemask.b32 %r0; st.global.u32 [%mine], %r0;)");
  CHECK(run.data[3] == 0);
  CHECK(run.data[4] == 0xfffffff0);
  CHECK(run.data[31] == 0xfffffff0);
}

TEST_CASE("brx.idx parts a warp many ways, and an index past the table is a trap") {
  const std::string body = R"(
    TABLE: .branchtargets A, B, C; brx.idx %r0, TABLE;
    A: mov.u32 %r1, 10; bra JOIN;
    B: mov.u32 %r1, 20; bra JOIN;
    C: mov.u32 %r1, 30;
    JOIN: activemask.b32 %r2; popc.b32 %r2, %r2; add.u32 %r1, %r1, %r2; st.global.u32 [%mine], %r1;)";
  const Run run = run_body("rem.u32 %r0, %t, 3;" + body);
  CHECK(Words(run.data.begin(), run.data.begin() + 4) == Words{42, 52, 62, 42});
  CHECK(run_body("rem.u32 %r0, %t, 4;" + body).summary() == "error:trap 2");
}

TEST_CASE("a recursive function keeps its registers and local memory apart by activation") {
  const std::string sum = R"(.func (.reg .b32 %s) sum(.reg .b32 %k, .reg .b64 %outer) {
    .local .align 4 .b8 own[4]; .reg .pred %z; .reg .b32 %less, %v; .reg .b64 %at;
    ld.u32 %s, [%outer]; setp.eq.u32 %z, %k, 0; @%z ret;
    st.local.u32 [own], %k; cvta.local.u64 %at, own; sub.u32 %less, %k, 1;
    call (%v), sum, (%less, %at); ld.local.u32 %less, [own]; sub.u32 %less, %less, %k;
    add.u32 %s, %s, %v; add.u32 %s, %s, %less; ret; })";
  const Run run =
      run_ptx(kernel_around("call (%r0), sum, (%t, %mine); st.global.u32 [%mine], %r0;", sum), {.block = {64}});
  CHECK(run.summary().empty());
  for (std::uint32_t thread = 0; thread < 64; ++thread) CHECK(run.data[thread] == thread * (thread + 1) / 2);
}

TEST_CASE("endless recursion is a trap") {
  CHECK(run_ptx(kernel_around("call f, ();", ".func f() { call f, (); ret; }")).summary() == "error:trap 1");
}

TEST_CASE("once the stacks are large, one warp goes ahead of the others") {
  const std::string sum = R"(.func (.reg .b32 %s) sum(.reg .b32 %k) {
    .local .align 4 .b8 own[4096]; .reg .pred %z; .reg .b32 %v;
    mov.u32 %s, 0; setp.eq.u32 %z, %k, 0; @%z bar.sync 0; @%z ret;
    st.local.u32 [own], %k; sub.u32 %v, %k, 1; call (%s), sum, (%v);
    ld.local.u32 %v, [own]; add.u32 %s, %s, %v; ret; })";
  const auto to_depth = [&](const std::string& depth) {
    return run_ptx(kernel_around("call (%r0), sum, (" + depth + "); st.global.u32 [%mine], %r0;", sum),
                   {.block = {1024}});
  };
  const Run finite = to_depth("10"), endless = to_depth("-1");
  CHECK(finite.summary().empty());
  CHECK(finite.data == Words(1024, 55));
  CHECK(endless.summary() == "error:trap 4");
  // It has come more than ten times as deep, with less work.
  CHECK(endless.stats.flow.warp_instructions < finite.stats.flow.warp_instructions);
}

TEST_CASE("an indirect call goes where each lane points, and nowhere else") {
  const std::string functions = R"(.func (.param .b32 r) one() { st.param.b32 [r], 1; ret; }
    .func (.param .b32 r) two() { st.param.b32 [r], 2; ret; } .global .u64 table[3] = {one, two};)";
  const auto calling = [&](const std::string& count) {
    return run_ptx(
        kernel_around("rem.u32 %r0, %t, " + count + R"(; mov.u64 %rd0, table; mad.wide.u32 %rd0, %r0, 8, %rd0;
      ld.global.u64 %rd1, [%rd0]; { .param .b32 result; shape: .callprototype (.param .b32 _) _ ();
      call (result), %rd1, (), shape; ld.param.b32 %r1, [result]; } st.global.u32 [%mine], %r1;)",
                      functions));
  };
  const Run run = calling("2");
  CHECK(run.data[6] == 1);
  CHECK(run.data[7] == 2);
  CHECK(calling("3").summary() == "error:trap 4");
}

TEST_CASE("what is not supported is refused by name, and only when it is launched") {
  const std::string other = ".entry other() { .reg .b32 %r; mov.u32 %r, %aggr_smem_size; ret; }";
  CHECK(run_ptx(kernel_around("", other)).end == sim::LaunchResult::End::finished);
  CHECK_THROWS_WITH_AS(run_body("mov.u32 %r0, %aggr_smem_size;"), doctest::Contains("aggr_smem_size"), isa::InputError);
  CHECK_THROWS_WITH_AS(run_ptx(kernel_around("call gone, ();", ".extern .func gone();")), doctest::Contains("gone"),
                       isa::InputError);
}

TEST_CASE("a launch past CUDA's limits is refused") {
  CHECK_THROWS_AS(run_body("", {.block = {1025}}), isa::InputError);
  CHECK_THROWS_AS(run_body("", {.block = {32, 32, 2}}), isa::InputError);
  CHECK_THROWS_AS(run_body("", {.grid = {1, 65536}}), isa::InputError);
  CHECK_THROWS_AS(run_body("", {.grid = {0}}), isa::InputError);
  CHECK_THROWS_AS(run_body("", {.shared_bytes = 1 << 20}), isa::InputError);
}

TEST_CASE("printf formats as CUDA's does") {
  std::string format;
  for (const char letter : std::string("%d|%5.1f|%llx|%-3c|%%|%q\n")) format += std::to_string(letter) + ",";
  const std::string declarations =
      ".extern .func (.reg .b32 %n) vprintf(.reg .b64 %f, .reg .b64 %a); .global .b8 format[] = {" + format + "0};";
  const Run run = run_ptx(kernel_around(R"(.local .align 8 .b8 packed[32];
    st.local.u32 [packed], -3; st.local.f64 [packed+8], 2.25; st.local.u64 [packed+16], 0xabcdef012; st.local.u32 [packed+24], 65;
    cvta.global.u64 %rd0, format; cvta.local.u64 %rd1, packed; call (%r0), vprintf, (%rd0, %rd1); st.global.u32 [%mine], %r0;)",
                                        declarations),
                          {.block = {1}});
  CHECK(run.printed == "-3|  2.2|abcdef012|A  |%|%q\n");
  CHECK(run.data[0] == 4);
  CHECK(run.summary().empty());
}

TEST_CASE("the step limit ends a loop, and is no deadlock") {
  const Run run = run_body("\nLOOP: add.u32 %r0, %r0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra LOOP;",
                           {.options = {.max_steps = 5000}});
  CHECK(run.summary() == "error:step-limit 1");
}

TEST_CASE("an interrupt says where the warps are") {
  sim::Progress progress;
  progress.interrupt = true;
  const Run run = run_body("", {.block = {64}, .options = {.progress = &progress}});
  CHECK(run.end == sim::LaunchResult::End::interrupted);
  CHECK(run.running_warps.size() == 2);
}
