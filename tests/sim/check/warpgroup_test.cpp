// wgmma.
#include "schedules.h"

namespace warpsim::test {
namespace {

// Both factors are the same tile of ones, with no swizzle. So each sum is 16.
const std::string product = R"({ .shared .align 128 .b8 tile[2048], after[2048]; mov.u32 %r0, tile; mov.u32 %r3, after;
  mad.lo.u32 %r1, %t, 16, %r0; mov.b32 %r2, 0x3c003c00; st.shared.v4.b32 [%r1], {%r2, %r2, %r2, %r2};
  fence.proxy.async; bar.sync 0; bfe.u32 %r0, %r0, 4, 14; cvt.u64.u32 %rd0, %r0; or.b64 %rd0, %rd0, 0x1000080000;
  wgmma.fence.sync.aligned; wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%f0, %f1, %f2, %f3}, %rd0, %rd0, 0, 1, 1, 0, 0;
  mov.f32 %f4, %f3; wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;
  st.global.f32 [%mine], %f4;
  st.shared.u32 [%r1], 0; })";

const Setup warpgroup{.block = {128}};

TEST_CASE("one warp's wait stands for its warpgroup's") {
  CHECK(verdict_of(product, warpgroup).empty());
  for (const std::uint64_t seed : {1, 2, 3, 4}) {
    const Words sums = run_body(product, {.block = {128}, .options = {.threads = 1, .seed = seed}}).data;
    CHECK(std::ranges::count(sums, std::bit_cast<std::uint32_t>(16.0F)) == 128);
  }
}

TEST_CASE("a product's operands and accumulators are in flight until a wait covers its group") {
  for (const char* left_out : {"wgmma.commit_group.sync.aligned;", "wgmma.wait_group.sync.aligned 0;"})
    CHECK(verdict_of(mutated(product, left_out), warpgroup) == "error:race 4,6; error:race 4,7");
  CHECK(verdict_of(mutated(product, "aligned 0;", "aligned 1;"), warpgroup) == "error:race 4,6; error:race 4,7");
}

TEST_CASE("a product needs both of its fences, and its whole warpgroup") {
  CHECK(verdict_of(mutated(product, "fence.proxy.async;"), warpgroup) == "error:race 2,4");
  CHECK(verdict_of(mutated(product, "wgmma.fence.sync.aligned;"), warpgroup) == "error:race 4");
  CHECK(run_body(product, {.block = {64}}).summary() == "error:deadlock 4");
}

TEST_CASE("a product sees the cp.async that its warpgroup has waited for, but plain stores only after a barrier") {
  const std::string unsynchronised = mutated(product, "bar.sync 0;");
  CHECK(verdict_of(unsynchronised, warpgroup) == "error:race 2,4");
  const std::string copies = mutated(unsynchronised, "st.shared.v4.b32 [%r1], {%r2, %r2, %r2, %r2};",
                                     "cp.async.cg.shared.global [%r1], [%data+2048], 16; cp.async.wait_all;");
  CHECK(verdict_of(copies, warpgroup).empty());
  CHECK(verdict_of(mutated(copies, "cp.async.wait_all;"), warpgroup).starts_with("error:race 2,4"));
}

TEST_CASE("a descriptor that leaves its variable is out of bounds") {
  CHECK(verdict_of(mutated(product, "0x1000080000", "0x2000080000"), warpgroup) == "error:out-of-bounds 4");
  CHECK(verdict_of(mutated(product, "st.shared.u32 [%r1]", "st.shared.u32 [%r1+2048]"), warpgroup) ==
        "error:out-of-bounds 7");
}

TEST_CASE("a row of A that was never written spoils only its own sums") {
  const std::string gap = mutated(product, "st.shared.v4", "setp.ne.u32 %p0, %t, 127; @%p0 st.shared.v4");
  const Run run = run_body(gap, warpgroup);
  REQUIRE(run.summary() == "error:uninitialized 4,6");
  CHECK(run.findings[0].count == 4);
}

}  // namespace
}  // namespace warpsim::test
