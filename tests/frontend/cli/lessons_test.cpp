#include <fmt/core.h>

#include "workspace.h"

namespace warpsim::cli {
namespace {

const std::vector<std::string> names{"threads",     "stack",     "select",    "barrier", "lockstep", "uniform",
                                     "groupshared", "transpose", "reduction", "fences",  "streams"};

/// A copy of one lesson, as the learner makes it.
struct Lesson : Workspace {
  explicit Lesson(const std::string& name) { REQUIRE(shell("warpsim learn " + name + " --copy mine").status == 0); }

  void edit(const std::string& file, const std::string& script) const {
    const std::string before = read("mine/" + file);
    shell(fmt::format("sed -i {} mine/{}", support::shell_word(script), file));
    REQUIRE(read("mine/" + file) != before);
  }

  /// Returns all that it printed.
  std::string expect(const std::string& words, int status, const std::vector<std::string>& parts = {}) const {
    const Outcome outcome = shell("cd mine && warpsim run " + words + " 2>&1");
    CHECK_MESSAGE(outcome.status == status, words, "\n", outcome.out);
    for (const std::string& part : parts) CHECK_MESSAGE(contains(outcome.out, part), part, " is not in\n", outcome.out);
    return outcome.out;
  }
};

/// `warpsim` is then a script, which cannot be moved.
bool is_emulated() { return std::ifstream(PROGRAM_FOLDER "/warpsim").get() == '#'; }

const std::string warp_of_8 = " --block 8 --warp-size 8", clean = "warpsim: no findings";

}  // namespace

TEST_CASE_FIXTURE(Workspace, "each lesson prints its snapshot, and leaves nothing behind") {
  REQUIRE(shell("mkdir empty tmp").status == 0);
  for (const std::string& name : names) {
    if (name == "streams" && is_emulated()) continue;  // It builds a program for this machine.
    const Outcome outcome = shell("cd empty && warpsim learn " + name);
    CHECK(outcome.status == 0);
    CHECK(outcome.err.empty());
    const std::string snapshot = PROJECT_FOLDER "/tests/frontend/cli/snapshots/" + name + ".txt";
    if (std::getenv("WARPSIM_REFRESH") != nullptr) std::ofstream(snapshot) << outcome.out;
    write("printed.txt", outcome.out);
    const Outcome difference = shell("diff " + support::shell_word(snapshot) + " printed.txt");
    CHECK_MESSAGE(difference.status == 0, name, ": if the lesson is still true, run with WARPSIM_REFRESH=1\n",
                  difference.out);
  }
  CHECK(shell("TMPDIR=$PWD/tmp warpsim learn stack --html page.html").status == 0);
  CHECK(shell("find empty tmp -mindepth 1").out.empty());
  CHECK(shell("warpsim learn | awk '/^ *[0-9]/ { print $2 }'").out == support::join(names, "\n") + '\n');
}

TEST_CASE_FIXTURE(Workspace, "lessons are named loosely, copied safely, and run from a copy") {
  CHECK(shell("warpsim learn 2 | head -1").out == shell("warpsim learn SELECT | head -1").out);
  CHECK(contains(shell("warpsim learn stak").err, "did you mean `stack`?"));
  REQUIRE(shell("warpsim learn stack --copy 'my copy' && sed -i 's/$/\\r/; s/%i, 3/%i, 5/' 'my copy'/*").status == 0);
  CHECK(shell("warpsim learn stack --copy 'my copy'").status == 2);
  CHECK(contains(shell("warpsim learn 'my copy'").out, "-----###     6  @%p bra ELSE;\n"));
  CHECK(shell("warpsim learn 'my copy/lesson.md' --html page.html").status == 0);
  for (const char* kernel : {"if_else", "nested"}) CHECK(contains(read("page.html"), kernel));

  write("my copy/loop.ptx", "nonsense");
  const Outcome broken = shell("warpsim learn 'my copy'");
  CHECK(broken.status == 2);
  CHECK(contains(broken.err, "loop.ptx:1"));
  write("my copy/lesson.md", "# Title\n```sh\ntouch file\n```\n");
  CHECK(contains(shell("warpsim learn 'my copy'").err, "lesson.md:3"));
}

TEST_CASE_FIXTURE(Workspace, "lessons are found from a moved installation, and missed by a lone program" *
                                 doctest::skip(is_emulated())) {
  REQUIRE(shell("mkdir -p moved/bin && cp \"$(command -v warpsim)\" moved/bin").status == 0);
  CHECK(contains(shell("moved/bin/warpsim learn").err, "lessons are missing"));
  REQUIRE(shell("mkdir -p moved/share/warpsim/examples && cp -r lessons moved/share/warpsim/examples").status == 0);
  CHECK(shell("ln -s moved/bin/warpsim link && PATH= ./link learn select").status == 0);
}

TEST_CASE_FIXTURE(Workspace, "the CUDA source that stands beside a lesson's PTX compiles") {
  const Outcome outcome = shell("for file in lessons/*/*.cu; do warpsim inspect --brief $file || exit; done");
  CHECK_MESSAGE(outcome.status == 0, outcome.err);
}

TEST_CASE("the claims of lesson `threads`") {
  const Lesson lesson("threads");
  lesson.expect("number.ptx --grid 2 --block 2 --arg 'out=u32[4]' --print out", 0, {clean, "[0, 1, 2, 3]"});
  lesson.expect("lanes.ptx --block 8 --warp-size 4 --arg 'out=u32[8]:zeros' --draw lanes:11 --print out", 0,
                {"###-|###-", "[1, 2, 3, 0, 1, 2, 3, 0]"});
}

TEST_CASE("the claims of lesson `stack`") {
  const Lesson lesson("stack");
  lesson.expect("if_else.ptx --draw stack" + warp_of_8, 0, {"...##### at 9  ######## at 10", "7 warp instructions"});
  lesson.expect("nested.ptx --draw stack" + warp_of_8, 0, {"######.. at 10  ######## at 11", "branches: 2 of 2"});
  lesson.expect("loop.ptx --stats" + warp_of_8, 0, {"max stack depth     2", "3, of which 2 divergent"});
  lesson.edit("if_else.ptx", "s/%i, 3/%i, 8/");
  const std::string agreed = lesson.expect("if_else.ptx --draw stack" + warp_of_8, 0, {"branches: 0 of 1"});
  CHECK((!contains(agreed, "ELSE:") && !contains(agreed, " at ")));
}

TEST_CASE("the claims of lesson `select`") {
  const Lesson lesson("select");
  const auto expect = [&](const char* file, int b, int instructions, int divergent) {
    lesson.expect(
        fmt::format("{}.ptx --arg b={} --stats{}", file, b, warp_of_8), 0,
        {fmt::format("warp instructions   {}\n", instructions), fmt::format("of which {} divergent", divergent)});
  };
  for (const int b : {4, 7}) {
    expect("select", b, 9, 0);
    expect("predicate", b, 8, 0);
  }
  expect("branch", 4, 9, 1);
  expect("branch", 7, 6, 0);
}

TEST_CASE("the claims of lesson `barrier`") {
  const Lesson lesson("barrier");
  const std::string launch = " --warp-size 4 --arg 'data=u32[8]:zeros' --draw lanes",
                    error = "error[barrier-divergence]";
  lesson.expect("after.comp" + launch, 0, {clean, "####|####     9  barrier();"});
  for (const char* file : {"after.comp", "after.ptx --block 8"})
    lesson.expect(file + launch + " --print data", 0, {clean, "[11, 11, 11, 10, 10, 10, 10, 10]"});
  lesson.expect("uniform.comp" + launch, 0, {clean});
  lesson.expect("divergent.comp" + launch, 1, {error, "5 invocations"});
  lesson.expect("both_arms.comp" + launch, 1, {error, "different barriers"});
  lesson.edit("divergent.comp", "s/i < 3/i < 4/");
  lesson.expect("divergent.comp" + launch, 1, {error, "branches: 0 of"});
  lesson.edit("divergent.comp", "s/i < 4/i < 8/");
  lesson.expect("divergent.comp" + launch, 0, {clean});
}

TEST_CASE("the claims of lesson `lockstep`") {
  const Lesson lesson("lockstep");
  const std::string sum = warp_of_8 + " --arg 'sum=u32[1]:zeros' --print sum", warps = " --block 8 --warp-size 4";
  lesson.expect("reduce.ptx" + sum, 0, {"warning[lockstep-race]", "sum = [28]"});
  lesson.expect("reduce.ptx --model independent" + sum, 1, {"error[lockstep-race]", "sum = [28]"});
  lesson.expect("reduce_synced.ptx --explore 4" + sum, 0, {clean, "sum = [28]"});
  lesson.expect("reduce_late.ptx --check none" + sum, 0, {"sum = [28]"});
  CHECK(!contains(lesson.expect("reduce_late.ptx --check none --model independent" + sum, 0), "sum = [28]"));
  const std::string total = " --arg 'sum=u32[1]:zeros' --print sum";
  lesson.expect("reduce.comp --check none" + total, 0, {"sum = [496]"});
  CHECK(!contains(lesson.expect("reduce.comp --check none --warp-size 8 --seed 1" + total, 0), "sum = [496]"));
  lesson.expect("subgroups.comp --warp-size 4,8,32,64 --explore 2" + total, 0, {clean, "sum = [496]"});
  lesson.edit("reduce_synced.ptx", "14d");
  lesson.expect("reduce_synced.ptx --model independent" + sum, 1, {"error[lockstep-race]"});

  CHECK(!contains(lesson.expect("lock.ptx --draw lanes:16" + warps, 1, {"error[race]"}), ".###"));
  lesson.expect("lock.ptx --draw lanes:16 --model independent" + warps, 1, {"error[race]", "|.###"});
  lesson.expect("lock_synced.ptx --explore 4 --print seen" + warps, 0, {clean, "seen = [2, 2, 2, 2]"});
  lesson.expect("lock_ballot.ptx --explore 4 --print total" + warps, 0, {clean, "total = 6"});
  lesson.edit("lock_synced.ptx", "s/bar.warp.sync -1/vote.sync.ballot.b32 %x, %leader, -1/");
  CHECK(!contains(lesson.expect("lock_synced.ptx --draw lanes:17 --model independent" + warps, 1, {"error[race]"}),
                  ".###"));
  lesson.edit("lock.ptx", "10d");
  lesson.expect("lock.ptx" + warps, 1, {"error[deadlock]"});
}

TEST_CASE("the claims of lesson `uniform`") {
  const Lesson lesson("uniform");
  const auto launch = [](int gang, int n) {
    return fmt::format(" --block {0} --warp-size {0} --arg 'out=u32[{1}]' --arg N={1} --print out", gang, n);
  };
  CHECK(contains(lesson.shell("warpsim inspect mine/strided.ptx").out, "branch is uniform"));
  lesson.expect("strided.ptx" + launch(4, 12), 0, {clean});
  lesson.expect("strided.ptx" + launch(4, 10), 1, {"error[out-of-bounds]: global `out[10]`"});
  lesson.expect("foreach.ptx" + launch(4, 10), 0, {clean, "out = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]"});
  lesson.expect("strided.ptx" + launch(8, 12), 1, {"error[out-of-bounds]: global `out[12]`"});
}

TEST_CASE("the claims of lesson `groupshared`") {
  const Lesson lesson("groupshared");
  const std::string launch = "reverse.compute --arg 'data=i32[64]:iota' --save data=out.csv --warp-size ";
  const auto right = [&] {
    return std::stoi(lesson.shell("seq 63 -1 0 | paste - mine/out.csv | awk '$1 == $2' | wc -l").out);
  };
  lesson.expect(launch + "64 --seed 1", 0, {"warning[lockstep-race]"});
  CHECK(right() == 64);
  // The element that should become 0 is right either way.
  for (const char* size : {"32", "1"}) {
    lesson.expect(launch + size + " --seed 1", 1, {"error[race]"});
    CHECK((right() == 32 || right() == 33));
  }
  lesson.expect(launch + "32", 1, {"error[race]"});
  CHECK(right() == 64);
  lesson.expect(launch + "1,32,64 --explore 4 -D FIX", 0, {clean});
  CHECK(right() == 64);
  lesson.expect("reverse.ptx --block 64 --arg 'data=i32[64]:iota'", 1, {"error[race]"});
  lesson.edit("reverse.compute", "8s/WithGroupSync//");
  lesson.expect(launch + "32 -D FIX", 1, {"error[race]"});
}

TEST_CASE("the claims of lesson `transpose`") {
  const Lesson lesson("transpose");
  const std::string launch =
      " --block 32,32 --arg 'in=u32[32,32]:iota' --arg 'out=u32[32,32]' --stats --draw memory --save out=";
  lesson.expect("direct.ptx" + launch + "direct.csv", 0,
                {"128 sectors (4.0 per request)", "1,024 sectors (32.0 per request)"});
  CHECK(lesson.read("mine/direct.csv").starts_with("0,32,64,"));
  for (const auto& [pitch, passes] : {std::pair{32, 32}, {33, 1}, {34, 2}, {40, 8}, {35, 1}}) {
    lesson.expect(fmt::format("tiled.ptx{}tiled.csv --arg pitch={}", launch, pitch), 0,
                  {clean, fmt::format("pass {}\nline 22: 128 sectors", passes),
                   fmt::format("bank conflicts      {}\n", 32 * (passes - 1))});
    CHECK(lesson.read("mine/tiled.csv") == lesson.read("mine/direct.csv"));
  }
}

TEST_CASE("the claims of lesson `reduction`") {
  const Lesson lesson("reduction");
  const std::string launch = " --block 64 --print sum --draw lanes", sum = "sum = 2016";
  lesson.expect("interleaved.ptx" + launch, 0, {clean, sum, "158 warp instructions", "branches: 11 of"});
  lesson.expect("sequential.ptx" + launch, 0, {clean, sum, "114 warp instructions", "branches: 5 of"});
  lesson.expect("shuffle.ptx" + launch, 0, {clean, sum, "62 warp instructions", "branches: 0 of"});
  for (const char* file : {"interleaved.ptx", "sequential.ptx"})
    lesson.expect(file + launch + " --warp-size 16", 0, {sum});
  CHECK(!contains(lesson.expect("shuffle.ptx --warp-size 16" + launch, 0), sum));
  lesson.edit("shuffle.ptx", "s/%s, 16/%s, 8/");
  lesson.expect("shuffle.ptx --warp-size 16" + launch, 0, {clean, sum});
}

TEST_CASE("the claims of lesson `fences`") {
  const Lesson lesson("fences");
  const std::string many = " --grid 2 --block 32 --threads 1 --print count", two = " --grid 2 --block 1 --print got";
  lesson.expect("count.ptx" + many, 1, {"error[race]", "count = 2\n"});
  lesson.expect("atomic.ptx" + many, 0, {clean, "count = 64"});
  lesson.expect("message.ptx" + two, 1, {"error[race]", "got = 42"});
  lesson.expect("fenced.ptx --explore 4 --check all,acquire" + two, 0, {clean, "got = 42"});
  lesson.edit("fenced.ptx", "s/[.]gpu/.cta/");
  lesson.expect("fenced.ptx" + two, 1, {"error[race]"});
}

TEST_CASE("the claims of lesson `streams`" * doctest::skip(is_emulated())) {
  const Lesson lesson("streams");
  lesson.expect("pipeline.cu -- sync", 1, {"error[stream-race]", "by two streams"});
  lesson.expect("pipeline.cu -- event", 1, {"error[stream-race]", "by the host"});
  lesson.expect("pipeline.cu -- event,sync", 0, {clean, "31\n"});
  lesson.expect("add_one.ptx --block 2 --arg 'data=i32[]:0,30' --print data", 0, {clean, "[1, 31]"});
  lesson.edit("pipeline.cu", "23,25s/kernels/copies/");
  lesson.expect("pipeline.cu -- sync", 0, {clean, "31\n"});
}

}  // namespace warpsim::cli
