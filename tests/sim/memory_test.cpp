#include <doctest/doctest.h>

#include "sim/harness.h"

using namespace warpsim;
using namespace warpsim::test;

TEST_CASE("every space is checked against its own variable") {
  const std::string variables = ".shared .align 4 .b8 a[128], b[128]; .local .align 4 .b8 own[8]; ";
  CHECK(run_body(variables + "st.shared.u32 [b], 0; ld.shared.u32 %r0, [a+124];", {.block = {1}}).summary().empty());
  for (const std::string access :
       {"ld.shared.u32 %r0, [a+128];", "st.shared.u32 [b+-4], 1;", "st.local.u32 [own+8], 1;",
        "ld.global.u32 %r0, [%mine+4000];", "ld.global.u32 %r0, [%mine+-4];", "ld.u32 %r0, [0];",
        "mov.u64 %rd0, -8; ld.u32 %r0, [%rd0];", "mov.u64 %rd0, data; ld.param.u32 %r0, [%rd0+8];"}) {
    CAPTURE(access);
    CHECK(run_body(variables + access).summary() == "error:out-of-bounds 1");
  }
}

TEST_CASE("a fault names the first thread and its place") {
  const Run run = run_body("st.global.u32 [%mine], 1;",
                           {.grid = {40}, .block = {64}, .data = Words(1000), .options = {.threads = 4}});
  REQUIRE(run.findings.size() == 1);
  CHECK(run.findings[0].sites[0].block.x == 15);
  CHECK(run.findings[0].sites[0].thread.x == 40);
  CHECK(run.findings[0].place.value_or(sim::MemoryPlace{}).offset == 4000);
}

TEST_CASE("an index is not wrapped into bounds") {
  const std::string load = "add.u64 %rd1, %data, %rd0; ld.global.u32 %r1, [%rd1+4];";
  const std::string index = "ld.global.u32 %r0, [%data]; sub.u32 %r0, %r0, %t; ";
  CHECK(run_body(index + "mul.wide.s32 %rd0, %r0, 4;" + load, {.block = {2}}).summary().empty());
  CHECK(run_body(index + "mul.wide.u32 %rd0, %r0, 4;" + load, {.block = {2}}).summary() == "error:out-of-bounds 1");
  CHECK(run_body("cvt.u64.u32 %rd0, %t; shl.b64 %rd0, %rd0, 32;" + load, {.block = {2}}).summary() ==
        "error:out-of-bounds 1");
}

TEST_CASE("misaligned accesses and stores to constants are faults") {
  CHECK(run_body("ld.global.v2.u32 {%r0, %r1}, [%mine];").summary() == "error:misaligned 1");
  CHECK(run_body("ld.global.u32 %r0, [%mine+2];").summary() == "error:misaligned 1");
  CHECK(run_ptx(kernel_around("cvta.const.u64 %rd0, c; st.u32 [%rd0], 1;", ".const .u32 c = 1;")).summary() ==
        "error:out-of-bounds 1");
}

TEST_CASE("one generic access may reach three spaces") {
  const Run run = run_body(R"(.shared .align 4 .b8 tile[128]; .local .align 4 .b8 own[4];
    cvta.shared.u64 %rd0, tile; mad.wide.u32 %rd0, %t, 4, %rd0; cvta.local.u64 %rd1, own; rem.u32 %r0, %t, 3;
    setp.eq.u32 %p0, %r0, 0; setp.eq.u32 %p1, %r0, 1; selp.b64 %rd0, %rd0, %rd1, %p0; selp.b64 %rd0, %mine, %rd0, %p1;
    st.u32 [%rd0], %t; ld.u32 %r1, [%rd0]; add.u32 %r1, %r1, 100; st.global.u32 [%mine], %r1;)");
  CHECK(run.summary().empty());
  for (std::uint32_t thread = 0; thread < 32; ++thread) CHECK(run.data[thread] == thread + 100);
}

TEST_CASE("atomics are atomic across CPU threads") {
  const Run run = run_body(
      "red.global.add.u32 [%data], 1; atom.global.inc.u32 %r0, [%data+4], -1; red.global.add.u64 [%data+8], 3;",
      {.grid = {2000}, .block = {128}, .options = {.threads = 4}});
  CHECK(Words(run.data.begin(), run.data.begin() + 3) == Words{256000, 256000, 768000});
}

TEST_CASE("device malloc gives checked memory, and free takes it back") {
  const std::string heap = ".extern .func (.reg .b64 %m) malloc(.reg .b64 %s); .extern .func free(.reg .b64 %m);";
  const auto after_malloc = [&](const std::string& body) {
    return run_ptx(kernel_around("call (%rd0), malloc, (8);\n" + body, heap)).summary();
  };
  CHECK(after_malloc("st.u32 [%rd0+4], %t; call free, (%rd0);").empty());
  CHECK(after_malloc("st.u32 [%rd0+8], %t;") == "error:out-of-bounds 2");
  CHECK(after_malloc("call free, (%rd0); st.u32 [%rd0], %t;") == "error:out-of-bounds 2");
  CHECK(after_malloc("call free, (%rd0); call free, (%rd0);") == "error:out-of-bounds 2");
}

TEST_CASE("a block may use what another has allocated, until that frees it") {
  const std::string heap = ".extern .func (.reg .b64 %m) malloc(.reg .b64 %s); .extern .func free(.reg .b64 %m);";
  const Run run = run_ptx(kernel_around(R"(setp.eq.u32 %p0, %b, 0; @%p0 bra owner;
      fetch: ld.volatile.global.u64 %rd0, [%data]; setp.eq.u64 %p1, %rd0, 0; @%p1 bra fetch;
      use: atom.add.u32 %r0, [%rd0], 1; st.volatile.global.u32 [%data+8], 1; bra use;
      owner: call (%rd0), malloc, (300000); st.volatile.global.u64 [%data], %rd0;
      wait: ld.volatile.global.u32 %r0, [%data+8]; setp.eq.u32 %p1, %r0, 0; @%p1 bra wait;
      call free, (%rd0);)",
                                        heap),
                          {.grid = {2}, .block = {1}, .options = {.threads = 2}});
  CHECK(run.summary().starts_with("error:out-of-bounds 3"));
}

TEST_CASE("sectors and bank conflicts are counted by request") {
  const auto counts = [](const std::string& body) {
    return run_body(".shared .align 16 .b8 tile[4224]; mov.u32 %r0, tile;" + body, {.options = {.profile = true}})
        .stats.memory.value_or(sim::MemoryCounts{});
  };
  CHECK(counts("ld.global.u32 %r1, [%mine];").global_load_sectors == 4);
  CHECK(counts("st.global.u32 [%mine+4], 0;").global_store_sectors == 5);
  CHECK(counts("mad.lo.u32 %r0, %t, 128, %r0; st.shared.u32 [%r0], 0;").shared_store_wavefronts == 32);
  CHECK(counts("mad.lo.u32 %r0, %t, 132, %r0; st.shared.u32 [%r0], 0;").bank_conflicts == 0);
  CHECK(counts("mad.lo.u32 %r0, %t, 8, %r0; ld.shared.u64 %rd0, [%r0];").shared_load_wavefronts == 2);
}

TEST_CASE("the host's copies are checked, and a snapshot puts memory back") {
  sim::Device device;
  const sim::Address a = device.allocate(16, "a"), b = device.allocate(16, "b");
  device.fill(a, std::byte{7}, 16);
  CHECK_THROWS_AS(device.copy(b + 1, a, 16), sim::AddressError);
  CHECK_THROWS_AS(device.free(a + 4), sim::AddressError);
  const auto snapshot = device.snapshot();
  device.fill(a, std::byte{9}, 16);
  device.restore(*snapshot);
  device.copy(b, a, 16);
  CHECK(device.read(b, 16)[15] == std::byte{7});
  device.free(a);
  CHECK_THROWS_AS(device.read(a, 1), sim::AddressError);
}

TEST_CASE("bins that are only added to get every worker's share, and one that is read sees the adds before it") {
  const Setup setup{.grid = {500}, .block = {96}, .data = Words(48, 5), .options = {.threads = 4}};
  const std::string add = "rem.u32 %r0, %t, 48; mad.wide.u32 %rd0, %r0, 4, %data; red.global.add.u32 [%rd0], 2;";
  CHECK(run_body(add, setup).data == Words(48, 2005));
  CHECK(run_body(add + "ld.relaxed.gpu.u32 %r1, [%rd0]; setp.eq.u32 %p0, %r1, 5; @%p0 trap;", setup).summary().empty());
}

TEST_CASE("a large local array starts afresh in every block") {
  const std::string body =
      ".local .align 4 .b8 own[400000]; setp.eq.u32 %p0, %b, 0; @%p0 st.local.u32 [own+399996], 9;"
      "ld.local.u32 %r0, [own+399996]; st.global.u32 [%mine], %r0;";
  const Run run = run_body(body, {.grid = {2}, .block = {64}});
  CHECK(run.summary() == "error:uninitialized 1,1");
  CHECK(run.data[63] == 9);
  CHECK(run.data[127] == 0);
}
