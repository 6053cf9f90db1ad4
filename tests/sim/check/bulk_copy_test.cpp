// Bulk and tensor copies, and mbarriers that count bytes.
#include <numeric>

#include "schedules.h"
#include "sim/tensor_map.h"

namespace warpsim::test {
namespace {

Setup counting_data() {
  Setup setup{.block = {64}};
  std::iota(setup.data.begin() + 32, setup.data.end(), 32);
  return setup;
}

const std::string declarations =
    "{ .shared .align 1024 .b8 tile[1024]; .shared .b64 bar; setp.eq.u32 %p0, %t, 0;"
    " mov.u32 %r0, tile; mad.lo.u32 %r1, %t, 4, %r0; ";

const std::string load = declarations + R"(@%p0 mbarrier.init.shared.b64 [bar], 1; bar.sync 0;
  @%p0 mbarrier.arrive.expect_tx.shared.b64 _, [bar], 256;
  @%p0 cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [tile], [%data+256], 256, [bar];
  WAIT: mbarrier.try_wait.parity.shared.b64 %p1, [bar], 0; @!%p1 bra WAIT;
  ld.shared.u32 %r2, [%r1];
  st.global.u32 [%mine], %r2; })";

TEST_CASE("a bulk load is in flight until its phase is seen") {
  CHECK(verdict_of(load, counting_data()).empty());
  CHECK(run_body(load, counting_data()).data[5] == 69);
  const std::string early =
      mutated(load, "mbarrier.try_wait.parity.shared.b64 %p1, [bar], 0; @!%p1 bra WAIT;", "bar.sync 0;");
  CHECK(verdict_of(early, counting_data()) == "error:race 3,5");
  CHECK(verdict_of(mutated(load, "[%mine]", "[%mine+256]"), counting_data()).empty());
  CHECK(verdict_of(mutated(load, "WAIT:", "bar.sync 0; st.global.u32 [%mine+256], 0; WAIT:"), counting_data()) ==
        "error:race 3,4");
}

TEST_CASE("a bulk load keeps its bounds, its alignment and what was never written") {
  CHECK(verdict_of(mutated(load, "[%data+256]", "[%data+3856]"), counting_data()) == "error:out-of-bounds 3");
  CHECK(verdict_of(mutated(load, "[tile]", "[tile+784]"), counting_data()) == "error:out-of-bounds 3");
  CHECK(verdict_of(mutated(load, "[%data+256]", "[%data+264]"), counting_data()) == "error:misaligned 3");
  CHECK(verdict_of(mutated(load, "256, [bar]", "248, [bar]"), counting_data()) == "error:trap 3");
  Setup short_data = counting_data();
  short_data.data.resize(100);
  short_data.uninitialised_words = 100;
  CHECK(verdict_of(load, short_data) == "error:uninitialized 5,6");
}

TEST_CASE("a stuck mbarrier tells its phase, the bytes that it lacks, and who has supplied it") {
  const Run run = run_body(mutated(load, "[bar], 256", "[bar], 272"), counting_data());
  REQUIRE(run.summary() == "error:deadlock 2,3,4");
  CHECK(run.findings[0].operands == std::vector<std::string>{"0", "16"});
}

TEST_CASE("a request to cancel a cluster fails, and its response is in flight until its phase is seen") {
  const std::string wait = "WAIT: mbarrier.try_wait.parity.shared.b64 %p1, [bar], 0; @!%p1 bra WAIT;";
  const std::string request = declarations + R"(.reg .b128 response; @%p0 mbarrier.init.shared.b64 [bar], 1; bar.sync 0;
    @%p0 mbarrier.arrive.expect_tx.shared.b64 _, [bar], 16;
    @%p0 clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes.b128 [tile], [bar];
    )" + wait + R"( ld.shared.b128 response, [tile];
    clusterlaunchcontrol.query_cancel.is_canceled.pred.b128 %p1, response;
    selp.u32 %r2, 1, 2, %p1; st.global.u32 [%mine], %r2; })";
  CHECK(verdict_of(request, counting_data()).empty());
  CHECK(run_body(request, counting_data()).data[40] == 2);
  CHECK(verdict_of(mutated(request, wait, "bar.sync 0;"), counting_data()) == "error:race 3,4");
}

const std::string store = declarations + R"(st.shared.u32 [%r1], %t;
  fence.proxy.async; bar.sync 0;
  @%p0 cp.async.bulk.global.shared::cta.bulk_group [%data], [tile], 256;
  cp.async.bulk.commit_group; cp.async.bulk.wait_group 0; bar.sync 1;
  st.shared.u32 [%r1], 0;
  ld.global.u32 %r2, [%mine]; })";

TEST_CASE("a bulk store needs a proxy fence before it, and a wait before either side is used") {
  const Setup setup = counting_data();
  CHECK(verdict_of(store, setup).empty());
  CHECK(run_body(store, setup).data[63] == 63);
  CHECK(verdict_of(mutated(store, "fence.proxy.async; bar.sync 0;", "bar.sync 0; @%p0 fence.proxy.async;"), setup)
            .empty());
  CHECK(verdict_of(mutated(store, "fence.proxy.async; bar.sync 0;", "bar.sync 0; fence.proxy.async;"), setup).empty());
  CHECK(verdict_of(mutated(store, "bar.sync 0;", "barrier.cluster.arrive.relaxed; barrier.cluster.wait;"), setup)
            .empty());
  CHECK(verdict_of(mutated(store, "fence.proxy.async;"), setup) == "error:race 1,3");
  CHECK(verdict_of(mutated(store, "fence.proxy.async;", "@%p0 fence.proxy.async;"), setup) == "error:race 1,3");
  CHECK(run_body(mutated(store, "bar.sync 0;"), setup).summary() == "error:race 1,3");
  CHECK(verdict_of(mutated(store, "wait_group 0", "wait_group.read 0"), setup) == "error:race 3,6");
  CHECK(verdict_of(mutated(store, "cp.async.bulk.commit_group;"), setup) == "error:race 3,5; error:race 3,6");
}

TEST_CASE("a bulk load may ignore bytes outside its buffer") {
  Setup setup = counting_data();
  setup.data.resize(127);
  CHECK(verdict_of(load, setup) == "error:out-of-bounds 3");
  const std::string trimmed =
      mutated(load, "shared::cluster.global.mbarrier::complete_tx::bytes [tile], [%data+256], 256,",
              "shared::cta.global.mbarrier::complete_tx::bytes.ignore_oob [tile], [%data+256], 256, 8, 4,");
  const Run run = run_body(trimmed, setup);
  CHECK(run.summary().empty());
  CHECK((run.data[2] == 66 && run.data[62] == 126));
  CHECK(verdict_of(mutated(trimmed, "8, 4,", "8, 3,"), setup) == "error:out-of-bounds 3");
}

TEST_CASE("a bulk store with a mask touches only the bytes that it names") {
  const std::string masked =
      mutated(store, "bulk_group [%data], [tile], 256", "bulk_group.cp_mask [%data+256], [tile], 256, 0x0ff0");
  const Run run = run_body(masked, counting_data());
  CHECK(run.summary().empty());
  for (unsigned word = 0; word < 64; ++word)
    CHECK(run.data[64 + word] == (word % 4 == 1 || word % 4 == 2 ? word : 64 + word));
  const std::string beside =
      mutated(masked, "cp.async.bulk.commit_group;", "st.global.u32 [%data+256], 0; cp.async.bulk.commit_group;");
  CHECK(verdict_of(mutated(beside, "st.global", "@%p0 st.global"), counting_data()).empty());
  CHECK(verdict_of(mutated(beside, "st.global.u32 [%data+256]", "@%p0 st.global.u32 [%data+260]"), counting_data()) ==
        "error:race 3,4");
}

TEST_CASE("a whole warp may start one store, but two warps may not") {
  CHECK(verdict_of(mutated(store, "%p0, %t, 0;", "%p0, %t, 0; setp.lt.u32 %p0, %t, 32;"), counting_data()).empty());
  CHECK(verdict_of(mutated(store, "@%p0 cp", "cp"), counting_data()) == "error:race 3,3");
}

TEST_CASE("bulk reductions of several blocks do not race, and bulk stores do") {
  Setup setup = counting_data();
  setup.grid = {3};
  const std::string stores = mutated(store, "ld.global.u32 %r2, [%mine];");
  const Run sums = run_body(mutated(stores, "cp.async.bulk.global.shared::cta.bulk_group",
                                    "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32"),
                            setup);
  CHECK((sums.findings.empty() && sums.data[40] == 160));
  CHECK(verdict_of(stores, setup) == "error:race 3,3");
}

// The map is built in the first 128 bytes of the data. Its tensor starts at word 64, and has 8 rows of 10 words that
// lie 16 words apart.
const std::string tensor = declarations + R"(@!%p0 bra WAIT; add.u64 %rd0, %data, 256;
  tensormap.replace.tile.global_address.global.b1024.b64 [%data], %rd0;
  tensormap.replace.tile.rank.b1024.b32 [%data], 1; tensormap.replace.tile.elemtype.b1024.b32 [%data], 2;
  tensormap.replace.tile.global_dim.b1024.b32 [%data], 0, 10; tensormap.replace.tile.global_dim.b1024.b32 [%data], 1, 8;
  tensormap.replace.tile.box_dim.b1024.b32 [%data], 0, 8; tensormap.replace.tile.box_dim.b1024.b32 [%data], 1, 8;
  tensormap.replace.tile.element_stride.b1024.b32 [%data], 0, 1; tensormap.replace.tile.swizzle_mode.b1024.b32 [%data], 1;
  tensormap.replace.tile.element_stride.b1024.b32 [%data], 1, 1;
  tensormap.replace.tile.global_stride.b1024.b64 [%data], 0, 64;
  mbarrier.init.shared.b64 [bar], 1; mbarrier.arrive.expect_tx.shared.b64 _, [bar], 256;
  cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [tile], [%data, {4, -1}], [bar];
  WAIT: bar.sync 0; AGAIN: mbarrier.try_wait.parity.shared.b64 %p1, [bar], 0; @!%p1 bra AGAIN;
  ld.shared.u32 %r2, [%r1]; st.global.u32 [%mine+2048], %r2; })";

TEST_CASE("a tensor load fills what lies outside, and swizzles") {
  const Run run = run_body(tensor, counting_data());
  CHECK(run.summary().empty());
  for (unsigned row = 0; row < 8; ++row) {
    for (unsigned column = 0; column < 8; ++column) {
      const unsigned wanted = row == 0 || column >= 6 ? 0 : 64 + (row - 1) * 16 + 4 + column;
      CHECK(run.data[512 + row * 8 + (column ^ (row & 4))] == wanted);
    }
  }
}

TEST_CASE("a tensor reduction must suit the map's type") {
  const std::string counting = mutated(
      mutated(tensor, "mbarrier.arrive.expect_tx.shared.b64 _, [bar], 256;", "mbarrier.arrive.shared.b64 _, [bar];"),
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [tile], [%data, {4, -1}], [bar];",
      "cp.reduce.async.bulk.tensor.2d.global.shared::cta.inc.bulk_group [%data, {4, 0}], [tile];");
  const auto traps = [](const std::string& body) {
    return run_body(body, counting_data()).summary().find("error:trap 10") != std::string::npos;
  };
  CHECK(!traps(counting));
  CHECK(traps(mutated(counting, "elemtype.b1024.b32 [%data], 2", "elemtype.b1024.b32 [%data], 3")));
}

TEST_CASE("a malformed tensor map or box is a finding at the copy") {
  const auto changed = [](std::string_view old, std::string_view fresh) {
    return run_body(mutated(tensor, old, fresh), counting_data()).summary();
  };
  CHECK(changed("[%data], 0, 64", "[%data], 0, 72") == "error:trap 10");
  CHECK(changed("rank.b1024.b32 [%data], 1", "rank.b1024.b32 [%data], 200") == "error:trap 10");
  CHECK(changed("[%data, {4, -1}]", "[%data, {3, -1}]") == "error:trap 10");
  CHECK(changed("[%data, {4, -1}]", "[%data+512, {4, -1}]") == "error:trap 10");
  CHECK(changed("[%data], 0, 64", "[%data], 0, 1024") == "error:out-of-bounds 10");
  CHECK(changed("[tile], [%data", "[tile+64], [%data") == "error:misaligned 10");
}

TEST_CASE("an interleaved tensor map has rules of its own") {
  sim::TensorMap map{.address = 16, .pitches = {64, 512}, .box = {64, 1, 1}, .steps = {1, 1, 1}, .last_axis = 2};
  map.swizzle = 1;
  CHECK(map.fault() == "a row of the box has 64 bytes, and the swizzle only 32");
  map.interleave = 1;
  CHECK(!map.fault());
  map.is_im2col = 1;
  map.sizes = {8, 1, 1};
  map.lower_corner = {4};
  CHECK(!map.fault());
  map.lower_corner = {8};
  CHECK(map.fault() == "the pixel box is empty");
  map.interleave = 2;
  CHECK(map.fault() == "the tensor's address is not a multiple of 32");
  map.last_axis = 1;
  CHECK(map.fault() == "an interleaved layout needs 3 to 5 dimensions");
}

}  // namespace
}  // namespace warpsim::test
