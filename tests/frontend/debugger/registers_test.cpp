#include "frontend/trace/kernel_folder.h"

namespace warpsim::debugger {

TEST_CASE_FIXTURE(KernelFolder, "a shader's variable answers to its name, unless it has several registers") {
  write("names.ptx", R"(.entry names() {
    .reg .u32 %id_x$0, %sum$0, %sum$1;
    mov.u32 %id_x$0, %tid.x; mov.u32 %sum$0, 1; mov.u32 %sum$1, 2;
    ret;
  })");
  write("script", "break 4 if id.x == 3\ncontinue\nprint id.x\nprint sum\nbreak 4 if sum == 1\n");
  const std::string said = shell("warpsim debug names.ptx --block 4 --batch -x script").out;
  CHECK(contains(said, "Breakpoint 1, lane 3\n"));
  CHECK(contains(said, "0  1  2  3\n"));
  for (const char* command : {"print sum", "break 4 if sum == 1"}) {
    CHECK(contains(said, command + std::string("\nerror: `sum` is held in a register for each assignment")));
  }
}

TEST_CASE_FIXTURE(KernelFolder, "NaN is neither more nor less than a number") {
  write("nan.ptx", ".entry nan() { .reg .f32 %f; mov.f32 %f, 0f7FC00000;\nret; }");
  write("script", "break 2 if %f > 0\nbreak 2 if %f <= 0\nbreak 2 if %f != 0\ncontinue\n");
  CHECK(contains(shell("warpsim debug nan.ptx --batch -x script").out, "continue\nBreakpoint 3, lanes 0-31\n"));
}

}  // namespace warpsim::debugger
