#include <doctest/doctest.h>

#include "frontend/report/diagnostic.h"
#include "isa/ptx/parser.h"
#include "sim/harness.h"

using namespace warpsim;
using doctest::Contains;

namespace {

/// The help for the first finding of a kernel.
doctest::String help_for(const std::string& body, sim::Dim3 grid, sim::Dim3 block) {
  const std::string ptx = test::kernel_around(body);
  const test::Run run = test::run_ptx(ptx, {.grid = grid, .block = block, .options = {.threads = 1}});
  const isa::Module module = isa::parse_ptx(ptx, "test.ptx");
  report::SourceFiles sources(module);
  return report::describe(run.findings.at(0), {module, sources}).help.c_str();
}

/// Block 0 writes on line 2 and signals on line 3; block 1 waits, and reads on line 5.
doctest::String help_for_flag(const std::string& signal, const std::string& poll = "ld.relaxed.gpu.u32") {
  return help_for("setp.ne.u32 %p0, %b, 0; @%p0 bra WAIT;\nst.u32 [%mine+4], 7;\n" + signal + " ret;\nWAIT: " + poll +
                      " %r0, [%data]; setp.eq.u32 %p1, %r0, 0; @%p1 bra WAIT;\nld.u32 %r1, [%data+132];",
                  {2}, {33});
}

const std::string lock =
    "setp.ne.u32 %p0, %t, 0; setp.ne.and.u32 %p0, %t, 32, %p0; @%p0 ret;"
    "L: atom.exch.b32 %r0, [%data], 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra L;";

}  // namespace

TEST_CASE("the help names what a flag lacks") {
  const std::string raise = "atom.exch.b32 %r0, [%data], 1;";
  CHECK(help_for_flag(raise) == "put `membar.gl;` between line 2 and the signal of line 3");
  CHECK(help_for_flag("membar.cta; " + raise) == Contains("holds only within a block: make it `membar.gl`"));
  CHECK(help_for_flag("membar.gl; setp.eq.u32 %p0, %t, 0; @%p0 " + raise) == Contains("all must pass `bar.sync 0`"));
  CHECK(help_for_flag("membar.gl; " + raise, "ld.u32") == Contains("read it with `ld.acquire`"));
}

TEST_CASE("a ticket that decides through shared memory is a signal too") {
  CHECK(
      help_for(".shared .u32 ticket; st.u32 [%mine+4], 1;\natom.add.u32 %r0, [%data], 1; st.shared.u32 [ticket], %r0;\n"
               "bar.sync 0; ld.shared.u32 %r1, [ticket]; setp.eq.u32 %p0, %r1, 1; @%p0 ld.u32 %r2, [%data+4];",
               {2}, {1}) == "put `membar.gl;` between line 1 and the signal of line 2");
}

TEST_CASE("the help puts no barrier inside a lock") {
  CHECK(help_for(lock + "\nst.u32 [%data+4], %t;\natom.exch.b32 %r0, [%data], 0;", {1}, {64}) ==
        "put `membar.gl;` right after taking the lock, and again before the unlock of line 3");
  CHECK(help_for("setp.eq.u32 %p1, %t, 33; @%p1 bra OUT; " + lock +
                     " membar.gl;\nred.add.u32 [%data+4], 1;\nmembar.gl; atom.exch.b32 %r0, [%data], 0; ret;\n"
                     "OUT: st.u32 [%data+4], 9;",
                 {1}, {64}) == "line 2 runs under a lock: take it around line 4 too");
}

TEST_CASE("the help puts no barrier inside a branch that only some threads take") {
  const std::string accesses = "\nst.u32 [%mine], 1;\nld.u32 %r0, [%mine+128];\nEND: st.u32 [%mine+2048], 1;";
  CHECK(help_for("setp.ge.u32 %p0, %t, 48; @%p0 bra END;" + accesses, {1}, {64}) == Contains("end that branch"));
  CHECK(help_for("setp.ge.u32 %p0, %b, 48; @%p0 bra END;" + accesses, {1}, {64}) ==
        "put `bar.sync 0;` between lines 2 and 3");
}
