#include <nlohmann/json.hpp>

#include "frontend/trace/kernel_folder.h"

namespace warpsim {
namespace {

TEST_CASE_FIXTURE(KernelFolder,
                  "the listing draws each instruction's lanes, depth and source line, without the source file") {
  output("warpsim run loop.ptx --block 4 --warp-size 4 --arg 'out=u32[4]' --trace t.jsonl && rm loop.ptx");
  const std::string listing = output("warpsim view t.jsonl");
  CHECK(contains(listing, "#---       1      4  @%done bra AFTER"));
  CHECK(contains(listing, "push lanes 1-3 at pc 5 (line 22), to rejoin at pc 8 (line 26)"));
  CHECK(contains(listing, ".###       2      5  add.u32 %sum, %sum, %n"));
  CHECK(contains(listing, "loop.ptx:22  add.u32 %sum, %sum, %n;"));
  CHECK(occurrences(output("warpsim view t.jsonl --lines 22 --events step"), "loop.ptx:") == 3);
}

TEST_CASE_FIXTURE(KernelFolder, "following a thread shows its instructions and values only") {
  output("warpsim run " + loop_launch + "--trace t.jsonl");
  const std::string listing = output("warpsim view t.jsonl --block 1 --thread 34");
  CHECK(occurrences(listing, "add.u32 %sum, %sum, %n  ") == 2);
  CHECK(!contains(listing, "call"));
  CHECK(contains(listing, "writes global out[98]; stores 103\n"));
  CHECK(contains(output("warpsim view t.jsonl --thread 64"), "No recorded instruction matches."));
}

TEST_CASE_FIXTURE(KernelFolder, "who touched an address") {
  output("warpsim run " + safe_launch + "--trace t.jsonl");
  const std::string touches = output("warpsim view t.jsonl --address 'tile[10]'");
  CHECK(occurrences(touches, "\n") == 3);
  CHECK(touches.find("thread (5,0,0)") < touches.find("writes shared tile[10]"));
  CHECK(touches.find("writes shared tile[10]") < touches.find("thread (58,0,0)"));
  CHECK(contains(touches, "%value = 5"));
  CHECK(occurrences(output("warpsim view t.jsonl --address 'data[0:4]'"), "global data[") == 8);
  CHECK(contains(output("warpsim view t.jsonl --address tiles"), "data, "));

  const std::string text = read("t.jsonl"), before = R"("name":"data","base":")";
  const std::size_t base = text.find(before) + before.size();
  CHECK(occurrences(output("warpsim view t.jsonl --address " + text.substr(base, text.find('"', base) - base)),
                    "data[0]") == 2);
}

TEST_CASE_FIXTURE(KernelFolder, "counts from a trace are those of --stats") {
  write("parts.ptx", R"(.entry parts(.param .u64 data) {
    .shared .align 8 .u64 arrivals; .reg .u64 %a, %phase; .reg .b32 %m<8>; .reg .pred %p;
    ld.param.u64 %a, [data]; mov.u32 %m0, %tid.x; setp.eq.u32 %p, %m0, 0;
    @%p mbarrier.init.shared.b64 [arrivals], 32; bar.sync 0;
    mbarrier.arrive.shared.b64 %phase, [arrivals]; mbarrier.test_wait.shared.b64 %p, [arrivals], %phase;
    wmma.load.c.sync.aligned.row.m16n16k16.global.f32 {%m0, %m1, %m2, %m3, %m4, %m5, %m6, %m7}, [%a], 16;
    wmma.store.d.sync.aligned.row.m16n16k16.global.f32 [%a+1024], {%m0, %m1, %m2, %m3, %m4, %m5, %m6, %m7}, 16; })");
  for (const std::string& launch : {loop_launch, safe_launch, std::string("parts.ptx --arg 'data=f32[512]:iota' ")}) {
    for (const std::string options : {"", "--model independent", "--warp-size 8", "--warp-size 64"}) {
      if (launch.starts_with("parts") && options.starts_with("--warp-size")) continue;
      const std::string stats = output(support::join({"warpsim run", launch, options, "--stats --trace t.zst"}, " "));
      const std::string counted = output("warpsim view t.zst --stats");
      CHECK(contains(counted, "global stores"));
      for (const std::string_view line : support::split(counted, '\n'))
        CHECK_MESSAGE(contains(stats, line), line, stats);
    }
  }
}

TEST_CASE_FIXTURE(KernelFolder, "the Perfetto export covers every instruction once") {
  output("warpsim run " + safe_launch + "--trace t.jsonl --report r.json && warpsim view t.jsonl --perfetto p.json");
  std::uint64_t instructions = 0, barriers = 0;
  const nlohmann::json exported = nlohmann::json::parse(read("p.json"));
  for (const nlohmann::json& event : exported.at("traceEvents")) {
    if (event.value("cat", "") == "line") instructions += event.at("dur").get<std::uint64_t>();
    barriers += event.value("cat", "") == "barrier";
  }
  CHECK(instructions == nlohmann::json::parse(read("r.json"))["stats"]["warp_instructions"]);
  CHECK(barriers == 2);
}

TEST_CASE_FIXTURE(KernelFolder, "--diff sees through schedules, models and warp sizes") {
  output("warpsim run " + loop_launch + "--trace a.zst");
  output("warpsim run " + loop_launch + "--trace b.zst --model independent --seed 9 --warp-size 8");
  CHECK(contains(output("warpsim view a.zst --diff b.zst"), "No difference"));
  output("warpsim run " + safe_launch + "--trace c.zst");
  CHECK(contains(shell("warpsim view a.zst --diff c.zst").err, "different code"));
}

TEST_CASE_FIXTURE(KernelFolder, "--diff names the first value that differs, however late") {
  write("sum.ptx", R"(.entry sum(.param .u32 odd_one) {
    .reg .u32 %t, %n, %mark, %add; .reg .pred %p;
    mov.u32 %t, %tid.x; mov.u32 %n, 0;
  LAP:
    mad.lo.u32 %mark, %n, 64, %t;
    { .reg .u32 %wanted; .reg .pred %late; setp.ge.u32 %late, %mark, 40037; @%late ld.param.u32 %wanted, [odd_one]; }
    add.u32 %n, %n, 1; setp.lt.u32 %p, %n, 700; @%p bra LAP;
  })");
  output(
      "warpsim run sum.ptx --block 64 --arg x=1 --trace a.zst && warpsim run sum.ptx --block 64 --arg x=2 --seed 1 "
      "--trace b.zst");
  const std::string difference = output("warpsim view a.zst --diff b.zst", 1);
  CHECK(contains(difference, "block (0,0,0), thread (37,0,0)\n  sum.ptx:6"));
  CHECK(contains(difference, "a.zst: %wanted = 1"));
  CHECK(contains(difference, "b.zst: %wanted = 2"));
}

TEST_CASE_FIXTURE(KernelFolder, "a view never overwrites its trace") {
  output("warpsim run waits.ptx --trace t.jsonl");
  const std::string before = read("t.jsonl");
  output("warpsim view t.jsonl --html ./t.jsonl", 2);
  CHECK(read("t.jsonl") == before);
}

TEST_CASE_FIXTURE(KernelFolder, "escapes and markup in the source stay text") {
  write("k\x1b.cu", "x = 1; // \x1b[31m </script><img src=x> \xff\n");
  write("k.ptx", ".file 1 \"k\x1b.cu\"\n.entry k() { .reg .u32 %x; .loc 1 1 1\n mov.u32 %x, 1; }");
  output("warpsim run k.ptx --trace t.jsonl --html t.html");
  const std::string listing = output("warpsim view t.jsonl");
  CHECK(contains(listing, "[31m </script>"));
  CHECK(!contains(listing, "\x1b"));
  CHECK(occurrences(read("t.html"), "</script>") == 2);
  CHECK(!contains(read("t.html"), "<img"));
}

TEST_CASE_FIXTURE(KernelFolder, "a page of a large launch holds the warps that matter, and is the same from a trace") {
  write("late.ptx", R"(.entry late() {
    .reg .u32 %b, %t; .reg .pred %p;
    mov.u32 %b, %ctaid.x; mov.u32 %t, %tid.x;
    setp.eq.u32 %p, %b, 77; setp.lt.and.u32 %p, %t, 3, %p; @%p bra END;
    add.u32 %t, %t, 1;
  END: ret; })");
  output("warpsim run late.ptx --grid 100 --trace t.zst --html a.html && warpsim view t.zst --html b.html");
  const std::string page = read("a.html");
  CHECK(page == read("b.html"));
  CHECK(contains(page, R"x({"block":"(77,0,0)","warp":0)x"));
  CHECK(occurrences(page, "\"issued\":") == 5);
}

}  // namespace
}  // namespace warpsim
