// Loops that wait: for the time, for the host and for an mbarrier.
#include <doctest/doctest.h>

#include <atomic>
#include <thread>

#include "isa/ptx/parser.h"
#include "sim/device.h"
#include "sim/harness.h"

using namespace warpsim;
using namespace warpsim::test;

namespace {

constexpr std::uint64_t enough_steps = 5'000'000;
const Setup one_warp{.options = {.threads = 1, .max_steps = enough_steps}};

/// One line, with a label of its own, that waits for so many nanoseconds.
std::string sleep_for(const std::string& nanoseconds, const std::string& label = "SLEEP") {
  return "mov.u64 %rd0, %globaltimer; " + label + ": mov.u64 %rd1, %globaltimer; sub.u64 %rd2, %rd1, %rd0;" +
         " setp.lt.u64 %p0, %rd2, " + nanoseconds + "; @%p0 bra " + label + ";";
}

/// Runs one thread on the host's own word. Another thread sets that to 1 after a while.
sim::LaunchResult run_with_late_host(const std::string& body) {
  constexpr std::chrono::milliseconds delay{200};
  sim::Device device;
  std::atomic<std::uint32_t> word = 0;
  const sim::Address address = device.map_host(&word, sizeof word, "word");
  const auto pointer = std::as_bytes(std::span(&address, 1));
  const sim::Launch launch{
      .module = &device.load(std::make_shared<const isa::Module>(isa::parse_ptx(kernel_around(body), "test.ptx"))),
      .block = {1},
      .arguments = {{pointer.begin(), pointer.end()}}};
  const std::jthread host([&] {
    std::this_thread::sleep_for(delay);
    word = 1;
  });
  return device.launch(launch, {.threads = 1});
}

}  // namespace

TEST_CASE("a spin that backs off by the clock is a deadlock, wherever it keeps the time") {
  for (const std::string keep : {"", "st.local.u64 [slot], %rd2; ld.local.u64 %rd2, [slot];"}) {
    CAPTURE(keep);
    const Run run = run_body(
        ".local .u64 slot; mov.u64 %rd0, %globaltimer; SPIN: mov.u64 %rd1, %globaltimer;"
        " sub.u64 %rd2, %rd1, %rd0; setp.lt.u64 %p1, %rd2, 40000; @%p1 bra POLL; " +
            keep +
            " setp.gt.u64 %p2, %rd2, 4000000; @%p2 bra POLL; cvt.u32.u64 %r1, %rd2; nanosleep.u32 %r1;"
            " POLL: ld.volatile.global.u32 %r0, [%data]; setp.eq.u32 %p0, %r0, 0; @%p0 bra SPIN;",
        one_warp);
    CHECK(run.summary() == "error:deadlock 1");
  }
}

TEST_CASE("a timed wait that is tried again for ever is a deadlock") {
  const std::string retry = " ld.volatile.global.u32 %r0, [%data]; setp.eq.u32 %p1, %r0, 0; @%p1 bra AGAIN;";
  CHECK(run_body("AGAIN: " + sleep_for("1000000") + retry, one_warp).summary() == "error:deadlock 1");
}

TEST_CASE("timed waits end in few steps, however long or many") {
  CHECK(run_body(sleep_for("7200000000000"), one_warp).summary().empty());
  const std::string in_register = "add.u32 %r0, %r0, 1;",
                    in_memory = "ld.local.u32 %r0, [laps]; add.u32 %r0, %r0, 1; st.local.u32 [laps], %r0;";
  for (const std::string& count : {in_register, in_memory}) {
    CAPTURE(count);
    const Run run =
        run_body(".local .u32 laps; mov.u32 %r0, 0; st.local.u32 [laps], 0; AGAIN: " + sleep_for("1000000") + count +
                     " setp.lt.u32 %p1, %r0, 200; @%p1 bra AGAIN;",
                 one_warp);
    CHECK(run.summary().empty());
  }
}

TEST_CASE("a short wait in one block ends before a time-out in another") {
  const Run run = run_body("setp.eq.u32 %p1, %b, 0; @%p1 bra WAIT; " + sleep_for("100000000") + R"(
    st.volatile.global.u32 [%data], 1; ret;
    WAIT: mov.u64 %rd0, %globaltimer;
    POLL: mov.u64 %rd1, %globaltimer; sub.u64 %rd2, %rd1, %rd0; setp.gt.u64 %p2, %rd2, 1000000000; @%p2 trap;
    ld.volatile.global.u32 %r0, [%data]; setp.eq.u32 %p0, %r0, 0; @%p0 bra POLL;)",
                           {.grid = {2}, .block = {1}, .options = {.threads = 1, .checks = {.race = false}}});
  CHECK(run.summary().empty());
}

TEST_CASE("a loop that times its work never sees the clock position") {
  const Run run = run_body(R"(mov.u32 %r0, 0; mov.u64 %rd0, 0;
    LAP: mov.u64 %rd1, %clock64; setp.le.u64 %p1, %rd1, %rd0; @%p1 trap; mov.u64 %rd0, %rd1;
    add.u32 %r0, %r0, 1; setp.lt.u32 %p0, %r0, 5000; @%p0 bra LAP;)");
  CHECK(run.summary().empty());
}

TEST_CASE("a search that takes its seed from the clock is no deadlock") {
  const Run run = run_body(R"(mov.u32 %r0, %clock; and.b32 %r0, %r0, 255;
    LAP: mov.u32 %r1, %clock; and.b32 %r1, %r1, 1; add.u32 %r0, %r0, %r1; add.u32 %r0, %r0, 1;
    setp.lt.u32 %p0, %r0, 20000; @%p0 bra LAP;)");
  CHECK(run.summary().empty());
}

TEST_CASE("a loop that polls the host's memory waits for it, and its time-out runs in real time") {
  for (const std::string poll : {"ld.volatile.global.u32 %r0, [%data];", "ld.acquire.sys.u32 %r0, [%data];",
                                 "atom.global.add.u32 %r0, [%data], 0;"}) {
    CAPTURE(poll);
    const sim::LaunchResult result =
        run_with_late_host("POLL: mov.u64 %rd0, %globaltimer; setp.gt.u64 %p1, %rd0, 600000000000; @%p1 trap; " + poll +
                           " setp.eq.u32 %p0, %r0, 0; @%p0 bra POLL;");
    CHECK(result.findings.empty());
  }
}

TEST_CASE("a lock of the device's own is a deadlock in the host's memory too") {
  const sim::LaunchResult result =
      run_with_late_host("LOCK: atom.global.cas.b32 %r0, [%data], 2, 0; setp.ne.u32 %p0, %r0, 2; @%p0 bra LOCK;");
  CHECK(result.findings.at(0).kind == sim::FindingKind::deadlock);
}

TEST_CASE("a wait for an mbarrier says how far its phase has got") {
  const auto wait = [](const std::string& count, const std::string& parity) {
    return run_body(".shared .align 8 .b64 full; setp.eq.u32 %p0, %t, 0; @%p0 mbarrier.init.shared.b64 [full], " +
                    count + "; bar.sync 0; mbarrier.arrive.shared.b64 %rd0, [full];\n" +
                    "WAIT: mbarrier.test_wait.parity.shared.b64 %p1, [full], " + parity + "; @!%p1 bra WAIT;");
  };
  CHECK(wait("32", "0").summary().empty());
  for (const auto& [run, missing] : {std::pair(wait("32", "1"), 32), std::pair(wait("40", "0"), 8)}) {
    REQUIRE(run.summary() == "error:deadlock 2");
    CHECK(run.findings[0].cause == sim::Cause::stuck_phase);
    CHECK(run.findings[0].number == missing);
    CHECK(run.findings[0].place.value_or(sim::MemoryPlace{}).name == "full");
  }
}

TEST_CASE("a kernel needs the grid's workspace if it or a callee reads the address") {
  const isa::Module module = isa::parse_ptx(R"(.func sync() { .reg .b32 %r; mov.u32 %r, %envreg2; ret; }
    .entry calls() { call sync; ret; }
    .entry plain() { .reg .b32 %r; mov.u32 %r, %envreg0; ret; })",
                                            "test.ptx");
  CHECK(sim::uses_grid_workspace(module, 1));
  CHECK(!sim::uses_grid_workspace(module, 2));
}
