#include <doctest/doctest.h>

#include "warpsim/warpsim.h"

TEST_CASE("a kernel that asks for the grid's workspace gets it") {
  warpsim::Gpu gpu;
  const warpsim::Module module = gpu.load_ptx(R"(.entry arrive() {
    .reg .b32 %low, %high; .reg .b64 %workspace;
    mov.u32 %high, %envreg1; mov.u32 %low, %envreg2; mov.b64 %workspace, {%low, %high};
    red.global.add.u32 [%workspace+4], 1;
  })");
  CHECK(module.kernel("arrive").launch({.grid = {2}}).passed());
}
