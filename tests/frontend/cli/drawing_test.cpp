#include <algorithm>

#include "workspace.h"

namespace warpsim::cli {

TEST_CASE_FIXTURE(Workspace, "a drawing is of one block, and stays small") {
  write("laps.ptx", R"(.entry laps() {
    .reg .u32 %n; .reg .pred %p;
    mul.lo.u32 %n, %ctaid.x, 1000;
    LOOP: sub.u32 %n, %n, 1; setp.gt.s32 %p, %n, 0; @%p bra LOOP;
  })");
  const auto draw = [&](const std::string& words) {
    return shell("warpsim run laps.ptx --grid 2 --draw " + words).out;
  };
  CHECK(contains(draw("lanes --block 6 --warp-size 4"), "\n####|##     3  mul.lo.u32 %n, %ctaid.x, 1000;\n"));
  CHECK(contains(draw("lanes --block 1024"), "... and 28 more warps"));
  CHECK(contains(draw("stack --block 40 --trace-warp 1"), "\n########     3  mul"));
  const std::string second = draw("lanes --trace-block 1");
  CHECK(contains(second, "3,002 warp instructions"));
  CHECK(std::ranges::count(second, '\n') < 210);
  for (const char* empty : {"lanes:99", "memory"}) CHECK(contains(draw(empty), "Nothing that ran"));
  for (const char* bad : {"lane", "lanes:x", "lanes --explore 2"}) {
    CHECK(shell(std::string("warpsim run laps.ptx --draw ") + bad).status == 2);
  }
}

TEST_CASE_FIXTURE(Workspace, "wide shared accesses are drawn in the passes that the statistics count") {
  write("wide.ptx", R"(.entry wide() {
    .shared .align 8 .u64 tile[32]; .reg .u32 %at;
    mov.u32 %at, tile; mad.lo.u32 %at, %tid.x, 8, %at;
    st.shared.u64 [%at], 0;
  })");
  const std::string out = shell("warpsim run wide.ptx --draw memory --stats").out;
  CHECK(contains(out, "banks [################################] pass 2\n\n"));
  CHECK(contains(out, "1 request, 2 wavefronts"));
}

}  // namespace warpsim::cli
