// Clusters and distributed shared memory.
#include "isa/error.h"
#include "schedules.h"

namespace warpsim::test {
namespace {

const Setup pairs{.grid = {4}, .block = {64}, .cluster = sim::Dim3{2}};

const std::string declarations =
    "{ .shared .align 16 .b32 own[64]; .shared .b64 bar; mov.u32 %r0, own;"
    " mad.lo.u32 %r0, %t, 4, %r0; mov.u32 %r1, %cluster_ctarank; xor.b32 %r1, %r1, 1;"
    " mapa.shared::cluster.u32 %r2, %r0, %r1; setp.eq.u32 %p0, %t, 0; ";

const std::string exchange = declarations + R"(st.shared.u32 [%r0], %i;
  barrier.cluster.arrive.release; barrier.cluster.wait.acquire;
  ld.shared::cluster.u32 %r3, [%r2];
  st.global.u32 [%mine], %r3; barrier.cluster.arrive.relaxed; barrier.cluster.wait; })";

TEST_CASE("blocks of a cluster read each other's shared memory between its barriers") {
  CHECK(verdict_of(exchange, pairs).empty());
  Setup parallel = pairs;
  parallel.options.threads = 2;
  const Words got = run_body(exchange, parallel).data;
  for (unsigned thread = 0; thread < 256; ++thread) CHECK(got[thread] == (thread ^ 64));
}

TEST_CASE("a peer's memory is there only between its start and its end, and only order makes it safe") {
  CHECK(verdict_of(mutated(exchange, "barrier.cluster.arrive.relaxed; barrier.cluster.wait;"), pairs) ==
        "error:out-of-bounds 3");
  CHECK(verdict_of(mutated(exchange, "arrive.release", "arrive.relaxed"), pairs) == "error:race 1,3");
  CHECK(verdict_of(mutated(exchange, "barrier.cluster.arrive.release",
                           "fence.acq_rel.cluster; barrier.cluster.arrive.relaxed"),
                   pairs)
            .empty());
  CHECK(verdict_of(mutated(exchange, "ld.shared::cluster", "ld.shared"), pairs) == "error:out-of-bounds 3");
  CHECK(verdict_of(mutated(exchange, "%r1, %r1, 1;", "%r1, %r1, 2;"), pairs) == "error:out-of-bounds 3");
  const Run early = run_body(mutated(exchange, "barrier.cluster.arrive.release; barrier.cluster.wait.acquire;"), pairs);
  CHECK(std::ranges::count(early.findings, sim::Cause::peer_not_started, &sim::Finding::cause) == 1);
}

TEST_CASE("a cluster's barrier that some thread never reaches is a deadlock") {
  CHECK(verdict_of(mutated(exchange, "barrier.cluster.arrive.release;", "@!%p0 barrier.cluster.arrive;"), pairs) ==
        "error:deadlock 2");
}

const std::string send = declarations + R"(@%p0 mbarrier.init.shared.b64 [bar], 1; fence.mbarrier_init.release.cluster;
  barrier.cluster.arrive.relaxed; barrier.cluster.wait; mov.u32 %r4, bar; mapa.shared::cluster.u32 %r4, %r4, %r1;
  st.async.shared::cluster.mbarrier::complete_tx::bytes.u32 [%r2], %i, [%r4];
  @%p0 mbarrier.arrive.expect_tx.shared.b64 _, [bar], 256;
  WAIT: mbarrier.try_wait.parity.acquire.cluster.shared.b64 %p1, [bar], 0; @!%p1 bra WAIT;
  ld.shared.u32 %r3, [%r0]; st.global.u32 [%mine], %r3; })";

TEST_CASE("an asynchronous store has ended when the receiver's phase has, and no barrier says so") {
  CHECK(verdict_of(send, pairs).empty());
  CHECK(run_body(send, pairs).data[130] == 194);
  const std::string early =
      mutated(send, "WAIT:", "barrier.cluster.arrive; barrier.cluster.wait; ld.shared.u32 %r3, [%r0]; WAIT:");
  CHECK(verdict_of(early, pairs) == "error:race 3,5");
  CHECK(verdict_of(mutated(send, "fence.mbarrier_init.release.cluster;"), pairs).starts_with("error:race 1,3"));
}

TEST_CASE("a flag in a peer's shared memory hands data over") {
  const std::string flag = declarations + R"(.shared .b32 flag; @%p0 st.shared.u32 [flag], 0;
    barrier.cluster.arrive; barrier.cluster.wait; mov.u32 %r4, flag; mapa.shared::cluster.u32 %r4, %r4, %r1;
    st.shared::cluster.u32 [%r2], %i; bar.sync 0; @%p0 red.release.cluster.shared::cluster.add.u32 [%r4], 1;
    WAIT: ld.acquire.cluster.shared.u32 %r5, [flag]; setp.eq.u32 %p1, %r5, 0; @%p1 bra WAIT;
    ld.shared.u32 %r3, [%r0]; barrier.cluster.arrive; barrier.cluster.wait; })";
  CHECK(verdict_of(flag, pairs).empty());
  CHECK(verdict_of(mutated(flag, "red.release", "red.relaxed"), pairs) == "error:race 3,5");
}

TEST_CASE("an atomic of cluster scope holds only within its cluster") {
  const std::string count = "red.relaxed.cluster.global.add.u32 [%data], 1;";
  CHECK(verdict_of(count, {.grid = {2}, .cluster = sim::Dim3{2}}).empty());
  CHECK(verdict_of(count, pairs) == "error:race 1,1");
}

TEST_CASE("ranks count x fastest, and a cluster must divide its grid") {
  const std::string ranks = R"(mov.u32 %r0, %ctaid.y; mad.lo.u32 %r0, %r0, 4, %b; mad.wide.u32 %rd0, %r0, 4, %data;
    mov.u32 %r1, %cluster_ctarank; mov.u32 %r2, %clusterid.x; mad.lo.u32 %r1, %r2, 10, %r1; st.u32 [%rd0], %r1;)";
  CHECK(run_body(ranks, {.grid = {4, 2}, .block = {1}, .data = Words(8), .cluster = sim::Dim3{2, 2}}).data ==
        Words{0, 1, 10, 11, 2, 3, 12, 13});
  CHECK_THROWS_AS(run_body(ranks, {.grid = {3}, .cluster = sim::Dim3{2}}), isa::InputError);
}

}  // namespace
}  // namespace warpsim::test
