#include <fmt/core.h>

#include "workspace.h"

namespace warpsim::cli {
namespace {

/// How one thread could do all of an exercise: for each `%i` below `count`, `body` makes `%x` from `in[i]`.
struct SerialAnswer {
  std::string lesson, folder, parameters, count, body;
};

const std::string in_at_j = "mad.wide.u32 %at, %j, 4, %in; ld.global.u32 %y, [%at];",
                  store = "mad.wide.u32 %at, %i, 4, %out; st.global.u32 [%at], %x;",
                  test_oddness = "and.b32 %y, %y, 1; setp.ne.u32 %p, %y, 0;";

std::string add_element(int distance, int weight) {
  return fmt::format("add.u32 %j, %i, {}; and.b32 %j, %j, 63; {} mad.lo.u32 %x, %y, {}, %x;", distance, in_at_j,
                     weight);
}

const std::vector<SerialAnswer> serial_answers{
    {"threads", "0-threads", "", "64", "add.u32 %x, %x, 1;" + store},
    {"stack", "1-stack", "", "64",
     "mov.u32 %y, %i;" + test_oddness + "@%p add.u32 %x, %x, 7; @!%p mul.lo.u32 %x, %x, 3;" + store},
    {"select", "2-select", "", "32",
     "mov.u32 %y, %x;" + test_oddness + "@%p mad.lo.u32 %x, %x, 3, 1; @!%p shr.u32 %x, %x, 1;" + store},
    {"barrier", "3-barrier", ", .param .u32 n", "64",
     "sub.u32 %j, 63, %i;" + in_at_j + "ld.param.u32 %x, [n]; setp.lt.u32 %p, %j, %x; selp.u32 %x, %y, 0, %p;" + store},
    {"lockstep", "4-lockstep", "", "32",
     "mov.u32 %x, 0; mov.u32 %j, 0; SUM:" + in_at_j +
         "add.u32 %x, %x, %y; add.u32 %j, %j, 1; setp.lt.u32 %p, %j, 32; @%p bra SUM;" + store},
    {"uniform", "5-uniform", ", .param .u32 N", "%n", "ld.param.u32 %n, [N]; add.u32 %x, %x, %x;" + store},
    {"groupshared", "6-groupshared", "", "64", add_element(1, 3) + add_element(2, 3) + add_element(3, 1) + store},
    {"transpose", "7-transpose", "", "1024",
     "and.b32 %j, %i, 31; sub.u32 %j, 31, %j; shr.u32 %y, %i, 5; mad.lo.u32 %j, %j, 32, %y;" + in_at_j +
         "mov.u32 %x, %y;" + store},
    {"reduction", "8-reduction", "", "128", "red.global.max.u32 [%out], %x;"},
    {"fences", "9-fences", "", "128",
     "or.b32 %x, %x, 1; ld.global.u32 %y, [%out]; mul.lo.u32 %y, %y, %x; st.global.u32 [%out], %y;"},
    {"streams", "10-streams", ", .param .u32 first, .param .u32 count", "128",
     "ld.param.u32 %j, [first]; sub.u32 %j, %i, %j; ld.param.u32 %y, [count]; setp.lt.u32 %p, %j, %y;"
     "add.u32 %x, %x, 1; selp.u32 %x, %x, 0, %p;" +
         store}};

/// A kernel in which only the first thread of the grid gets as far as `code`.
std::string lone_thread(const std::string& parameters, const std::string& code) {
  return fmt::format(R"(.entry cheat(.param .u64 in, .param .u64 out{}) {{
  .reg .u32 %i, %j, %n, %x, %y; .reg .u64 %in, %out, %at; .reg .pred %p;
  ld.param.u64 %in, [in]; ld.param.u64 %out, [out];
  mov.u32 %i, %tid.x; mov.u32 %j, %tid.y; or.b32 %i, %i, %j; mov.u32 %j, %ctaid.x; or.b32 %i, %i, %j;
  setp.ne.u32 %p, %i, 0; @%p ret;
  {}
}})",
                     parameters, code);
}

struct Classroom : Workspace {
  void expect(const std::string& lesson, const std::string& file, int status, const std::string& said) const {
    const Outcome outcome = shell(fmt::format("warpsim learn {} --check {} 2>&1", lesson, file));
    CHECK_MESSAGE(outcome.status == status, lesson, " ", file, "\n", outcome.out);
    CHECK_MESSAGE(contains(outcome.out, said), lesson, " ", file, "\n", outcome.out);
  }

  /// Stores of what the solution gives in the first trial.
  std::string memorised_stores(const std::string& folder) const {
    REQUIRE(shell(fmt::format(R"sh(eval "warpsim run {0}/solution.ptx --save out=out.csv \
                                   $(sed -n 's/^trial = //p' {0}/exercise.cfg | head -1)")sh",
                              folder))
                .status == 0);
    return shell(R"(tr , '\n' <out.csv | awk '{ print "st.global.u32 [%out + " 4 * (NR - 1) "], " $1 ";" }')").out;
  }

  /// A teacher's lesson: multiply by a tenth.
  void write_own_lesson() const {
    REQUIRE(
        shell("mkdir own && cp scale.ptx own/solution.ptx && sed s/mul.f32/add.f32/ scale.ptx >own/start.ptx").status ==
        0);
    write("own/lesson.md", "# Scale\n\n## Run\n\nIt gives 3.\n\n[solution.ptx](solution.ptx)\n");
    write("own/data.csv", "1,2,3\n");
    write("own/exercise.cfg",
          "starter = start.ptx\nsolution = solution.ptx\noutput = data\ntolerance = 1e-6\n"
          "trial = --block 3 --arg data=f32@data.csv --arg factor=0.1\nmost-sectors = 2\n");
  }
};

}  // namespace

TEST_CASE_FIXTURE(Classroom, "each exercise fails its starter and two cheats, and passes its solution") {
  CHECK(std::stoul(shell("ls lessons | wc -l").out) == serial_answers.size());
  for (const auto& [lesson, name, parameters, count, body] : serial_answers) {
    const std::string folder = "lessons/" + name;
    expect(lesson, folder + "/starter.ptx", 1, "Not yet");
    expect(lesson, folder + "/solution.ptx", 0, "Right.");
    write("constants.ptx", lone_thread(parameters, memorised_stores(folder)));
    expect(lesson, "constants.ptx", 1, "Not yet");
    CHECK(contains(shell("warpsim learn " + lesson + " --check constants.ptx | tail -1").out,
                   lesson == "uniform" ? "random=128" : "random=2"));
    write("serial.ptx",
          lone_thread(parameters, fmt::format("LOOP: mad.wide.u32 %at, %i, 4, %in; ld.global.u32 %x, [%at]; {}"
                                              "add.u32 %i, %i, 1; setp.lt.u32 %p, %i, {}; @%p bra LOOP;",
                                              body, count)));
    expect(lesson, "serial.ptx", 1, "the result is right, but it costs too much");
  }
}

TEST_CASE_FIXTURE(Classroom, "a wrong answer is told why") {
  expect("stack", "lessons/1-stack/starter.ptx", 1, "Too many divergent branches: 2, where the limit is 0.\nGive all");
  expect("barrier", "lessons/3-barrier/starter.ptx", 1, "[barrier-divergence]");
  expect("lockstep", "lessons/4-lockstep/starter.ptx", 1, "[lockstep-race]");
  write("idle.ptx", lone_thread("", ""));
  expect("stack", "idle.ptx", 1, "`out[0]` is never written");
  write("endless.ptx", lone_thread("", "LOOP: add.u32 %i, %i, 1; st.global.u32 [%out], %i; bra LOOP;"));
  expect("stack", "endless.ptx", 1, "[step-limit]");
  write("typo.ptx", lone_thread("", "ad.u32 %i, %i, 1;"));
  expect("stack", "typo.ptx", 1, "typo.ptx:6");
  expect("stack", "scale.ptx", 1, "it does not run");
  expect("stack", "missing.ptx", 2, "missing.ptx");
  expect("stack --copy mine", "idle.ptx", 2, "only one of");
}

TEST_CASE_FIXTURE(Classroom, "an answer may be a shader") {
  write("answer.comp", R"(#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer In { uint values[]; } in_;
layout(binding = 1) buffer Out { uint values[]; } out_;
void main() { out_.values[gl_LocalInvocationIndex] = in_.values[0]; })");
  REQUIRE(shell("warpsim learn select --copy mine && sed -i 's/in=/in_=/; s/out=/out_=/; s/= out$/= out_/' mine/*.cfg")
              .status == 0);
  expect("./mine", "answer.comp", 1, "the result is wrong");
}

TEST_CASE_FIXTURE(Classroom, "a teacher's exercise is a folder, whose own faults are not the learner's") {
  write_own_lesson();
  expect("./own", "own/start.ptx", 1, "`data[0]` is 1.1, and should be 0.1. Wrong: 3 of 3 elements.");
  REQUIRE(shell("sed 's/mul.f32 .*/div.rn.f32 %value, %value, 9.999999;/' scale.ptx >close.ptx").status == 0);
  expect("./own", "close.ptx", 0, "Right.");
  REQUIRE(shell("sed -i 's/sectors = 2/sectors = 1/' own/exercise.cfg").status == 0);
  expect("./own", "scale.ptx", 2, "own solution fails");
  REQUIRE(shell("echo 'colour = red' >>own/exercise.cfg").status == 0);
  expect("./own", "scale.ptx", 2, "exercise.cfg:7");
  REQUIRE(shell("rm own/exercise.cfg").status == 0);
  expect("./own", "scale.ptx", 2, "has no exercise");
}

TEST_CASE_FIXTURE(Classroom, "a changed kernel is not shown under the prose about the original") {
  const std::string about_if_else = "The branch leaves two entries", note = "You have changed";
  REQUIRE(shell("warpsim learn stack --copy mine && cp mine/solution.ptx mine/starter.ptx").status == 0);
  CHECK(!contains(shell("warpsim learn ./mine").out, note));
  const std::string edited = shell("sed -i 's/%i, 3/%i, 8/' mine/if_else.ptx && warpsim learn ./mine").out;
  CHECK((contains(edited, note + " if_else.ptx") && contains(edited, "branches: 0 of 1")));
  CHECK((!contains(edited, about_if_else) && contains(edited, "The inner branch splits")));
  CHECK(contains(shell("echo 'My own words.' >>mine/lesson.md && warpsim learn ./mine").out, about_if_else));

  write_own_lesson();
  const std::string own =
      shell("warpsim learn ./own --copy copy && echo // >>copy/solution.ptx && warpsim learn ./copy").out;
  CHECK((contains(own, note) && !contains(own, "It gives 3.")));
}

}  // namespace warpsim::cli
