#include "frontend/host/code/grid_group.h"

#include <algorithm>

namespace warpsim::host {
namespace {

// The handle is the address of the launch's workspace, and the barrier is that of our cooperative_groups.h.
constexpr const char* definitions = R"(.version 7.0
.target sm_70
.address_size 64
.weak .func (.param .b64 handle) cudaCGGetIntrinsicHandle(.param .b32 scope) {
  .reg .b32 %high, %low; .reg .b64 %workspace;
  mov.u32 %high, %envreg1; mov.u32 %low, %envreg2; mov.b64 %workspace, {%low, %high};
  st.param.b64 [handle], %workspace;
  ret;
}
.weak .func (.param .b32 status) cudaCGSynchronize(.param .b64 handle, .param .b32 flags) {
  .reg .pred %p; .reg .b32 %r, %thread, %blocks, %complete; .reg .b64 %workspace;
  ld.param.b64 %workspace, [handle];
  setp.eq.u64 %p, %workspace, 0; @%p trap;
  barrier.sync 0;
  mov.u32 %thread, %tid.x; mov.u32 %r, %tid.y; or.b32 %thread, %thread, %r; mov.u32 %r, %tid.z; or.b32 %thread, %thread, %r;
  setp.ne.u32 %p, %thread, 0; @%p bra PASSED;
  mov.u32 %blocks, %nctaid.x; mov.u32 %r, %nctaid.y; mul.lo.u32 %blocks, %blocks, %r;
  mov.u32 %r, %nctaid.z; mul.lo.u32 %blocks, %blocks, %r;
  membar.gl;
  atom.add.u32 %r, [%workspace+4], 1; div.u32 %r, %r, %blocks; mad.lo.u32 %complete, %r, %blocks, %blocks;
WAIT:
  ld.acquire.gpu.u32 %r, [%workspace+4]; setp.lt.u32 %p, %r, %complete; @%p bra WAIT;
PASSED:
  barrier.sync 0;
  st.param.b32 [status], 0;
  ret;
}
)";

}  // namespace

void supply_grid_group(std::vector<std::string>& units) {
  const auto declares_them = [](const std::string& unit) {
    return unit.find("cudaCGGetIntrinsicHandle") != std::string::npos;
  };
  if (std::ranges::any_of(units, declares_them)) units.emplace_back(definitions);
}

}  // namespace warpsim::host
