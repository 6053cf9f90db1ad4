#include <doctest/doctest.h>

#include <set>

#include "sim/harness.h"

using namespace warpsim;
using namespace warpsim::test;

namespace {

/// The masks that lane 0 sees after a branch and then `before`, over many seeds.
std::set<std::uint32_t> masks_after_branch(sim::Model model, const std::string& before = "") {
  std::set<std::uint32_t> masks;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Run run = run_body("setp.lt.u32 %p0, %t, 8; @%p0 bra JOIN; add.u32 %r1, %t, 1; JOIN: " + before +
                                 " activemask.b32 %r0; st.global.u32 [%mine], %r0;",
                             {.options = {.model = model, .threads = 1, .seed = seed}});
    CHECK(run.summary().empty());
    masks.insert(run.data[0]);
  }
  return masks;
}

}  // namespace

TEST_CASE("a seed may leave independent lanes apart after their reconvergence point") {
  CHECK(masks_after_branch(sim::Model::independent) == std::set{0xffU, ~0U});
  CHECK(masks_after_branch(sim::Model::independent, "bar.warp.sync -1;") == std::set{~0U});
  CHECK(masks_after_branch(sim::Model::independent, "bar.sync 0;") == std::set{~0U});
  CHECK(masks_after_branch(sim::Model::stack) == std::set{~0U});
}
