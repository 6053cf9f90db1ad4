#include "frontend/report/formats/json.h"
#include "frontend/report/kernels.h"
#include "workspace.h"

namespace warpsim::cli {
namespace {

std::string scale(const std::string& more) {
  return "warpsim run scale.ptx --block 4 --arg 'data=f32[4]:iota' --arg factor=2 " + more;
}

/// Each thread stores its number in out[0].
constexpr const char* racy = R"(.entry racy(.param .u64 out) {
  .reg .u32 %t; .reg .u64 %p;
  ld.param.u64 %p, [out];
  mov.u32 %t, %ctaid.x;
  st.global.u32 [%p], %t;
})";

constexpr const char* branchy = R"(.entry branchy() {
  .reg .u32 %t; .reg .pred %p;
  mov.u32 %t, %tid.x;
  setp.lt.u32 %p, %t, 8;
  @%p bra JOIN;
  add.u32 %t, %t, 1;
JOIN:
  bar.sync 0;
  ret;
})";

}  // namespace

TEST_CASE_FIXTURE(Workspace, "run prints and saves buffers") {
  const Outcome outcome =
      shell(scale("--print data --print data:u32 --save data=out.csv --save data=out.bin --report r.json"));
  CHECK(outcome.status == 0);
  CHECK(outcome.out == "data = [0, 2, 4, 6]\ndata = [0, 1073741824, 1082130432, 1086324736]\n");
  CHECK(outcome.err == "warpsim: no findings\n");
  CHECK(read("out.csv") == "0\n2\n4\n6\n");
  CHECK(read("out.bin").size() == 16);
  CHECK(report::report_from_json(read("r.json")).stats().flow.lane_instructions == 32);
  CHECK(shell(scale("--print data --save data=/dev/stdout")).out == "data = [0, 2, 4, 6]\n0\n2\n4\n6\n");
  CHECK(shell("warpsim run scale.ptx --block 1 --arg 'd=f32[2,2]:iota' --arg f=1 --print d").out ==
        "d = [\n  0, 1,\n  2, 3\n]\n");
}

TEST_CASE_FIXTURE(Workspace, "--verbose logs to standard error") {
  const Outcome outcome = shell(scale("--verbose"));
  CHECK(outcome.out.empty());
  CHECK(contains(outcome.err, "`scale` took"));
}

TEST_CASE_FIXTURE(Workspace, "module variables are filled and shown by their plain names") {
  write("v.ptx", ".global .align 4 .b8 _ZN2ns5tableE[12];\n.global .u32 count = 7;\n.entry k() { ret; }");
  CHECK(shell("warpsim run v.ptx --global 'table=f32[]:1.5,2' --print ns::table --print count").out ==
        "table = [1.5, 2, 0]\ncount = 7\n");
  CHECK(contains(shell("warpsim run v.ptx --global 'table=f32[4]:zeros'").err, "has only 12"));
  CHECK(contains(shell("warpsim run v.ptx --global tabel=1").err, "the variables are table, count"));
}

TEST_CASE_FIXTURE(Workspace, "bad input exits with 2, names its cause and leaves every file as it was") {
  const std::pair<const char*, const char*> cases[] = {
      {"--arg extra=1", "2. .f32 factor"},
      {"--print dta", "the names are data"},
      {"--save data=x.txt", ".npy, .csv, .bin"},
      {"--save data=missing/x.npy", "cannot write missing/x.npy"},
      {"--save data=keep.npy", "named for two outputs"},
      {"--sarif scale.ptx", "would be overwritten"},
      {"--sarif /dev/full", "No space left"},
      {"--print data >/dev/full", "cannot write to standard output"},
      {"--block 2048", "1024"},
      {"--grid 0", "at least 1"},
      {"--grid 4x4", "as in `16,16`"},
      {"--warp-size 3", "1, 2, 4"},
      {"--warp-size 16,32", "--explore"},
      {"--check races", "race,sync,init"},
      {"--kernel other", "has no kernel `other`"},
      {"--kernel --stats", "needs a value"},
      {"--blok 4", "did you mean `--block`?"},
      {"n=4", "its own `--arg`"},
      {"-- 4", "main()"},
  };
  write("keep.npy", "old");
  write("keep.json", "old");
  for (const auto& [words, message] : cases) {
    const Outcome outcome = shell(scale("--save data=keep.npy --report keep.json ") + words);
    CAPTURE(outcome.err);
    CHECK(outcome.status == 2);
    CHECK(contains(outcome.err, message));
    CHECK(read("keep.npy") + read("keep.json") == "oldold");
  }
  CHECK(!contains(shell("ls -A").out, ".warpsim"));
  CHECK(contains(shell("warpsim run scale.ptx --arg a=1 --arg 'b=f32[1]'").err, "the parameter is no pointer"));
}

TEST_CASE_FIXTURE(Workspace, "an argument is read as the kernel means it") {
  write("k.ptx", R"(.entry _Z1kPf(.param .b64 out, .param .b32 a, .param .b32 n) {
  .reg .b32 %a, %b, %n; .reg .b64 %p;
  ld.param.b64 %p, [out]; ld.param.b32 %a, [a]; ld.param.b32 %n, [n];
  mov.b32 %b, %a; cvt.rn.f32.s32 %n, %n; add.f32 %b, %b, %n;
  st.global.b32 [%p], %b;
}
.entry _Z4widePKfd(.param .u64 in, .param .b64 x) { ret; })");
  CHECK(shell("warpsim run k.ptx --kernel k --block 1 --arg 'out=f32[1]' --arg a=2 --arg n=3 --print out").out ==
        "out = [5]\n");
  CHECK(contains(shell("warpsim run k.ptx --kernel wide --arg 'in=f64[1]' --arg x=1").err,
                 "holds f64, but the parameter is `float const*`"));
  CHECK(contains(shell("warpsim inspect k.ptx --brief").out, ".f64 x"));
}

TEST_CASE_FIXTURE(Workspace, "a shader takes macros, and its compile error shows the line") {
  write("s.comp", "#version 450\nlayout(local_size_x = 1) in;\nbuffer B { int x[]; };\nvoid main() { x[0] = N; }\n");
  CHECK(shell("warpsim run s.comp -DN=7 --arg 'x=i32[1]' --print x").out == "x = [7]\n");
  CHECK(contains(shell("warpsim run s.comp --arg 'x=i32[1]'").err, "4 | void main() { x[0] = N; }"));
}

TEST_CASE_FIXTURE(Workspace, "a closed standard output is an error, and its text reaches no other file") {
  const Outcome outcome = shell("warpsim run --config scale.cfg --grid 2000 --check none --trace run.jsonl >&-");
  CHECK(outcome.status == 2);
  CHECK(contains(outcome.err, "standard output"));
  CHECK(!std::filesystem::exists(path("run.jsonl")));
}

TEST_CASE_FIXTURE(Workspace, "CUDA source in a pipe is refused, since the compiler must read it again") {
  CHECK(shell("mkfifo pipe.cu && timeout 60 warpsim run pipe.cu").status == 2);
}

TEST_CASE_FIXTURE(Workspace, "saving through a link keeps the link and the file's permissions") {
  CHECK(shell("echo old >real.csv; chmod 600 real.csv; ln -s real.csv link.csv; " + scale("--save data=link.csv") +
              "; test -L link.csv && stat -c %a real.csv && head -1 real.csv")
            .out == "600\n0\n");
}

TEST_CASE_FIXTURE(Workspace, "findings set the exit status unless they are suppressed") {
  write("racy.ptx", racy);
  const std::string run = "warpsim run racy.ptx --arg 'out=u32[1]' --report r.json ";
  const Outcome race = shell(run + "--grid 2 --block 1");
  CHECK(race.status == 1);
  CHECK(race.err.starts_with("error[race]: global `out`"));
  CHECK(!contains(race.err, "\x1b"));
  CHECK(report::report_from_json(read("r.json")).findings().at(0).labels.at(1).site.source.line == 5);
  const Outcome meant = shell(run + "--grid 2 --block 1 --suppress race:racy.ptx:5");
  CHECK(meant.status == 0);
  CHECK(meant.err == "warpsim: no findings, 1 suppressed\n");
  // The threads of one block store the same value, which is a warning.
  CHECK(shell(run + "--block 64").status == 0);
  CHECK(shell(run + "--block 64 --strict").status == 1);
}

TEST_CASE_FIXTURE(Workspace, "explore gives options that replay a difference") {
  write("racy.ptx", racy);
  const std::string run = "warpsim run racy.ptx --arg 'out=u32[1]' --grid 9 --block 1 --check none ";
  CHECK(shell(run + "--explore 6 --report r.json").status == 1);
  const report::Diagnostic found = report::report_from_json(read("r.json")).findings().at(0);
  CHECK(found.headline == "`out` depends on the schedule");
  for (const std::string& note : {found.notes.at(1), found.notes.at(2)}) {
    // `out[0]` is VALUE with `OPTIONS`
    const std::string value(support::split(note, ' ').at(2)), options(support::split(note, '`').at(3));
    CHECK(shell(run + "--print out " += options).out == "out = [" + value + "]\n");
  }
  const Outcome same = shell(scale("--explore 3 --warp-size 32,1 --print data"));
  CHECK(same.status == 0);
  CHECK(same.out == "data = [0, 2, 4, 6]\n");
  CHECK(same.err.starts_with("warpsim: explored 12 runs"));
}

TEST_CASE_FIXTURE(Workspace, "an interrupt says where each warp is, and still writes the report") {
  write("long.ptx", R"(.extern .func (.param .b32 count) vprintf(.param .b64 format, .param .b64 values);
.global .b8 dot[2] = {46};
.entry endless() {
  .reg .u64 %n, %dot; .reg .pred %p; .param .b64 format; .param .b64 values; .param .b32 count;
  mov.u64 %n, 0; cvta.global.u64 %dot, dot;
PRINT:
  st.param.b64 [format], %dot; st.param.b64 [values], 0; call (count), vprintf, (format, values);
  add.u64 %n, %n, 1; setp.lt.u64 %p, %n, 2048; @%p bra PRINT;
LOOP:
  add.u64 %n, %n, 1; setp.ne.u64 %p, %n, 0; @%p bra LOOP;
})");
  // The kernel shows that it is running by printing more than a buffer holds.
  const Outcome outcome = shell(R"sh(warpsim run long.ptx --block 64 --report r.json >dots & pid=$!
    until [ -s dots ] || ! kill -0 $pid; do sleep 0.05; done
    kill $pid; wait $pid)sh");
  CHECK(outcome.status == 143);
  CHECK(contains(outcome.err, "interrupted in `endless`"));
  CHECK(report::report_from_json(read("r.json")).interrupted());
}

TEST_CASE_FIXTURE(Workspace, "statistics are given in total and by line") {
  write("b.ptx", branchy);
  const std::string out = shell("warpsim run b.ptx --stats").out;
  CHECK(contains(out, "SIMT efficiency     95.8%\nbranches            1, of which 1 divergent\n"));
  CHECK(contains(out,
                 "     6             1       75.0%          -         -          -          -  add.u32 %t, %t, 1;\n"));
}

TEST_CASE_FIXTURE(Workspace, "inspect marks where lanes rejoin") {
  write("b.ptx", branchy);
  CHECK(contains(shell("warpsim inspect b.ptx").out, "-> B1, B2; reconverges at B2 (PTX line 8)"));
  CHECK(contains(shell("warpsim inspect b.ptx --dot").out, "f0_B0 -> f0_B2 [label=\"reconverges\""));
  CHECK(contains(shell("warpsim inspect scale.ptx --brief").out, "kernel scale\n  1. .u64 data\n  2. .f32 factor\n"));
  CHECK(shell("warpsim inspect b.ptx --ptx | warpsim run /dev/stdin").status == 0);
}

TEST_CASE_FIXTURE(Workspace, "isa, help and version answer on standard output") {
  CHECK(contains(shell("warpsim isa").out, "\nprmt "));
  CHECK(shell("warpsim isa LD.global.f32").out.starts_with("ld: "));
  CHECK(contains(shell("warpsim isa popcc").err, "did you mean `popc`?"));
  CHECK(contains(shell("warpsim run --help").out, "Examples:"));
  CHECK(shell("warpsim --version").out.starts_with("warpsim "));
  CHECK(contains(shell("warpsim scale.ptx").err, "warpsim run scale.ptx"));
}

TEST_CASE("a kernel answers to each of its plain names") {
  for (const char* name : {"sum", "ns::sum", "sum<float,4>", "ns::sum<float, 4>(float*)", "_ZN2ns3sumIfLi4EEEvPT_"}) {
    CHECK_MESSAGE(report::kernel_matches("_ZN2ns3sumIfLi4EEEvPT_", name), std::string(name));
  }
  for (const char* name : {"um", "ns", "sum<int,4>"}) CHECK(!report::kernel_matches("_ZN2ns3sumIfLi4EEEvPT_", name));
}

}  // namespace warpsim::cli
