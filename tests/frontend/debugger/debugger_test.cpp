#include <fmt/core.h>

#include <algorithm>

#include "frontend/debugger/debugging.h"

namespace warpsim {
namespace {

TEST_CASE_FIXTURE(Debugging, "N steps forward and N back give the same state") {
  const std::string look = "info stack;info warps;info registers;print %t;lane;";
  for (const std::string& launch : {loop_launch, loop_launch + "--model independent --seed 2", safe_launch}) {
    const std::string memory = launch == safe_launch ? "print tile;print data;" : "print out;";
    for (const auto& [start, steps] : {std::pair(1, 1), std::pair(2, 9), std::pair(5, 7), std::pair(11, 4)}) {
      const std::string context = fmt::format("{} from {} by {}", launch, start, steps);
      INFO(context);
      const auto said =
          answers(launch, fmt::format("stepi {0};{1}stepi {2};{1}reverse-stepi {2};{1}", start, look + memory, steps));
      const std::ptrdiff_t looks = std::ranges::count(look + memory, ';');
      const auto state = [&](std::ptrdiff_t visit) {
        const auto first = said.begin() + 2 + visit * (looks + 1);
        return support::join({first, first + looks}, "");
      };
      CHECK(state(0) != state(1));
      CHECK(state(0) == state(2));
    }
  }
}

TEST_CASE_FIXTURE(Debugging, "single steps back retrace single steps forward, through a loop and a call") {
  constexpr std::size_t steps = 38;
  std::string script;
  for (std::size_t step = 0; step < 2 * steps; ++step) script += step < steps ? "si;" : "rsi;";
  const auto said = answers(loop_launch, script + "rsi");
  for (std::size_t step = 1; step < steps; ++step) CHECK(said[step] == said[2 * steps - step]);
  CHECK_SAYS(support::join(said, ""), "twice at");
  CHECK_SAYS(said[2 * steps + 1], "Reached the start");
}

TEST_CASE_FIXTURE(Debugging, "breakpoints by line, label and function, with conditions") {
  auto said =
      answers(loop_launch, "break 22 if thread == 35 && block == 1 && %n < 2;continue;print %sum;delete 1;continue");
  CHECK_SAYS(said[2], "Breakpoint 1, lane 3\n[block (1,0,0), warp 1, lane 3, thread (35,0,0)]");
  CHECK_SAYS(said[3], "lane  0:  (0)  (1)  (3)    5");
  CHECK_SAYS(said[5], "The launch has ended");

  said = answers(loop_launch, "b EVEN lane 2;b twice warp 1;c;bt;c;rc;rc;info breakpoints");
  CHECK_SAYS(said[3], "Breakpoint 2");
  CHECK_SAYS(said[4], "#0  twice at loop.ptx:5");
  CHECK_SAYS(said[4], "#1  loop at loop.ptx:33");
  CHECK_SAYS(said[5], "Breakpoint 1, lane 2");
  CHECK(said[6] == said[3]);
  CHECK_SAYS(said[7], "Reached the start");
  CHECK(occurrences(said[8], "Breakpoint") == 2);
}

TEST_CASE_FIXTURE(Debugging, "step enters a call, next passes over it, and finish leaves it") {
  const auto said = answers(loop_launch, "break 33;continue;delete;step;finish;break 33 warp 0;rc;next");
  CHECK_SAYS(said[4], "twice at loop.ptx:5");
  CHECK_SAYS(said[5], "loop at loop.ptx:34");
  CHECK_SAYS(said[8], "loop at loop.ptx:34");
}

TEST_CASE_FIXTURE(Debugging, "reverse-step enters a call, and reverse-next passes over it") {
  const auto said = answers(loop_launch, "break 34;continue;delete;reverse-step;finish;reverse-next");
  CHECK_SAYS(said[4], "twice at loop.ptx:8");
  CHECK_SAYS(said[6], "loop at loop.ptx:33");
}

TEST_CASE_FIXTURE(Debugging, "the stack, the warps and the focus") {
  const auto said = answers(loop_launch + "--warp-size 4", "stepi 5;info stack;thread 7;info warps;list");
  CHECK_SAYS(said[2], "2  .###   pc 5 (loop.ptx:22)         pc 8 (loop.ptx:26)         runs");
  CHECK_SAYS(said[2], "1  ####   pc 8 (loop.ptx:26)");
  CHECK_SAYS(said[3], "warp 1, lane 3, thread (7,0,0)");
  CHECK_SAYS(said[4], "*    1  .###");
  CHECK_SAYS(said[5], "=> 22     add.u32");
}

TEST_CASE_FIXTURE(Debugging, "watchpoints, and memory by element") {
  const auto said =
      answers(safe_launch, "watch data[2];rwatch tile[10];c;c;print tile[8:12];print/x data[2];rc;c 5;print data[0:3]");
  CHECK_SAYS(said[3], "tile[10] is read at reverse.ptx:23 by lane 26 of warp 1\n  value = 5");
  CHECK_SAYS(said[4], "data[2] is written at reverse.ptx:24 by lane 2 of warp 0\n  new value = 61\n  old value = 2");
  CHECK_SAYS(said[5], "[8]  4  0  5  0");
  CHECK(said[6] == "data[2] = 0x3d\n");
  CHECK(said[7] == said[3]);
  CHECK_SAYS(said[9], "63  62  61");
}

TEST_CASE_FIXTURE(Debugging, "it stops at a race, and goes to either side") {
  const auto said = answers(racing_launch, "continue;other 1;other", 1);
  CHECK_SAYS(said[1], "error[race]");
  CHECK_SAYS(said[2] + said[3], "st.shared.u32 [%slot], %value\n");
  CHECK_SAYS(said[2] + said[3], "ld.shared.u32 %value, [%slot]\n");
  CHECK_SAYS(said[2] + said[3], "warp 0, lane");
  CHECK_SAYS(said[2] + said[3], "warp 1, lane");
}

TEST_CASE_FIXTURE(Debugging, "one race stops it once, however many instructions its lines have") {
  write("twice.ptx", R"(.entry twice() { .shared .u32 s[2]; .reg .u32 %t; mov.u32 %t, %tid.x;
    st.shared.u32 [s], %t; st.shared.u32 [s+4], %t; })");
  const auto said = answers("twice.ptx", "continue;continue", 1);
  CHECK_SAYS(said[1], "error[race]");
  CHECK_SAYS(said[2], "The launch has ended");
}

TEST_CASE_FIXTURE(Debugging, "a deadlock or fault can be inspected, and gone back from") {
  auto said = answers(lock_launch, "continue;info stack;continue;continue;print word;reverse-stepi", 1);
  CHECK_SAYS(said[1], "error[deadlock]");
  CHECK_SAYS(said[2], "waits for the paths above");
  CHECK_SAYS(said[3], "cannot go on");
  CHECK_SAYS(said[4], "The launch is over");
  CHECK(said[5] == "word[0] = 1\n");
  CHECK_SAYS(said[6], "=> ");

  said = answers("loop.ptx --arg 'out=u32[8]'", "continue;print %offset", 1);
  CHECK_SAYS(said[1], "error[out-of-bounds]");
  CHECK_SAYS(said[1], "lane 8, thread (8,0,0)");
  CHECK_SAYS(said[2], "lane  8:   32");
}

TEST_CASE_FIXTURE(Debugging, "a variable that is spread over registers names them") {
  write("split.ptx", ".entry k() { .reg .u32 %sum$0, %sum$1; mov.u32 %sum$0, 1; add.u32 %sum$1, %sum$0, 1; }");
  CHECK_SAYS(answers("split.ptx", "print sum", 2)[1], "%sum$0, %sum$1");
}

TEST_CASE_FIXTURE(Debugging, "a replay does not print again") {
  write("hello.ptx", R"(.extern .func (.param .b32 n) vprintf(.param .b64 format, .param .b64 values);
    .global .b8 text[4] = {72, 105, 10, 0};
    .entry hello() { .reg .u64 %a; cvta.global.u64 %a, text;
      { .param .b64 f; .param .b64 v; .param .b32 n; st.param.b64 [f], %a; st.param.b64 [v], 0; call (n), vprintf, (f, v); } })");
  CHECK(occurrences(support::join(answers("hello.ptx --block 1", "c;rc;c;rsi;c"), ""), "Hi\n") == 1);
  CHECK(occurrences(support::join(answers("hello.ptx --block 1", "c;run"), ""), "Hi\n") == 2);
}

TEST_CASE_FIXTURE(Debugging, "standard input follows the script, and an empty line repeats") {
  write("first", "\xef\xbb\xbf# a comment\r\n\r\nstepi\r\n");
  const std::string text = output("printf 'stepi\\n\\n' | warpsim debug " + loop_launch + "-x first");
  CHECK(occurrences(text, "(warpsim) stepi\n") == 3);
  CHECK_SAYS(text, "=> 3 ");
}

TEST_CASE_FIXTURE(Debugging, "work is in flight until it is waited for, here and in a trace") {
  const std::string launch = "pipeline.ptx --block 1 --arg 'data=u8[512]:iota' ";
  const auto said =
      answers(launch, "break 14;continue 2;info pipeline;next;info pipeline;break 18;c;info pipeline;n;i p");
  const std::string load =
      "in flight: warp 0's copy at pipeline.ptx:11, on 256 bytes at stages+256, until a wait on full\n";
  CHECK(said[3] == load + "mbarrier full: phase 2 lacks 1 arrival\n");
  CHECK(said[5] == "mbarrier full: phase 2 lacks 1 arrival\n");
  CHECK_SAYS(said[8], "on 512 bytes at stages, until a wait for its group");
  CHECK(said[10] == said[5]);
  CHECK_SAYS(output("warpsim run " + launch + "--trace t.jsonl && warpsim view t.jsonl --values"), load);
}

TEST_CASE_FIXTURE(Debugging, "a wrong command is explained, the session goes on, and the status is 2") {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"frobnicate", "no command"},   {"re", "could be"},
      {"break 999", "no code at"},    {"b 22 if x > 1", "`x` is none"},
      {"b 22 if lane >", "expected"}, {"print out[128]", "128 elements"},
      {"print", "expected a name"},   {"print/q out", "a format is"},
      {"warp 2", "from 0 to 1"},      {"block 1", "not running"},
      {"stepi 0", "a count"},         {"finish", "no function"},
      {"other", "no finding"},        {"delete 4", "no breakpoint"},
      {"info", "shows warps"}};
  std::string script;
  for (const auto& [command, complaint] : mistakes) script += command + ";";
  const auto said = answers(loop_launch, script, 2);
  for (std::size_t index = 0; index < mistakes.size(); ++index) CHECK_SAYS(said[index + 1], mistakes[index].second);
}

}  // namespace
}  // namespace warpsim
