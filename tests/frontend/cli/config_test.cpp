#include "frontend/cli/config_file.h"
#include "frontend/support/files.h"
#include "workspace.h"

namespace warpsim::cli {
namespace {

const std::string scale = "file = scale.ptx\nblock = 2\narg = data=f32[]:1,2\narg = factor=3\nprint = data\n";

/// As `name=value` words.
std::string settings_of(const std::string& text, std::string_view command = "run") {
  Words words;
  for (const Setting& setting : read_config(text, "at/x.cfg", command))
    words.push_back(setting.name + '=' + setting.value);
  return support::join(words, " ");
}

}  // namespace

TEST_CASE_FIXTURE(Workspace, "a config file of the first version opens, with paths relative to itself") {
  std::filesystem::create_directory(path("class"));
  write("class/launch.cfg", support::read_file(PROJECT_FOLDER "/tests/frontend/cli/configs/version-1.cfg"));
  write("class/in.csv", "1\n2\n3\n4\n");
  write("class/commands.txt", "continue\n");
  const Outcome outcome = shell("warpsim run --config class/launch.cfg");
  CHECK_MESSAGE(outcome.status == 0, outcome.err);
  CHECK(outcome.out.starts_with("data = [2.5, 5, 7.5, 10]\n"));
  CHECK(contains(outcome.out, "warp instructions   16\n"));
  CHECK(contains(read("class/out #1.csv"), "7.5"));
  CHECK(contains(read("class/report.json"), "\"schema\""));
  CHECK(contains(shell("cd / && warpsim debug --config " + support::shell_word(path("class/launch.cfg"))).out,
                 "data = [2.5, 5, 7.5, 10]\n"));
}

TEST_CASE("config files are read as people save them") {
  for (const char* text : {"block = 8\nstats = true", "\uFEFFblock = 8\r\n\r\nstats = true\r\n", "block=8\rstats=1\r",
                           "# é\n\tBLOCK\t=\t8\t# eight\nStats = Yes#\n", "block = \"8\" # it's eight\nstats = 'on'",
                           "--block = 8# eight\nstats = no\nstats = true\nstrict = true\nstrict = false",
                           "[exec]\nseed = 1\n[ Run ] # mine\nblock = 8\nstats = true"}) {
    CHECK_MESSAGE(settings_of(text) == "block=8 stats=", std::string(text));
  }
  CHECK(settings_of("define = NAME=\"a b\"\nkernel = 'a#b'") == "define=NAME=\"a b\" kernel=a#b");
  CHECK(settings_of("file = /a.cu\nfile = b.cu\ninclude = .\nglobal = g=@g.npy\nsuppress = race:b.cu") ==
        "file=/a.cu file=at/b.cu include=at/. global=g=@at/g.npy suppress=race:b.cu");
  CHECK(settings_of("arg = x='f32[8]'\narg = y = f32@\"a b.csv\"") == "arg=x=f32[8] arg=y=f32@at/a b.csv");
  CHECK(settings_of("program = ctest\nprogram = ./app\nprogram-arg = in.txt", "exec") ==
        "program=ctest program=at/./app program-arg=in.txt");
}

TEST_CASE_FIXTURE(Workspace, "the command line overrides a config file") {
  write("a.cfg", scale);
  write("b.cfg", "arg = factor=5");
  const auto run = [&](const std::string& words) { return shell("warpsim run --config a.cfg " + words).out; };
  CHECK(run("") == "data = [3, 6]\n");
  CHECK(run("--block 1") == "data = [3, 2]\n");
  CHECK(run("--arg 'data=f32[]:4,5' --print data") == "data = [12, 15]\n");
  CHECK(run("--config b.cfg") == "data = [5, 10]\n");
  CHECK(run("--arg factor=7 --config b.cfg") == "data = [7, 14]\n");
  CHECK(shell("sed s/mul.f32/add.f32/ scale.ptx > add.ptx && warpsim run add.ptx --config a.cfg").out ==
        "data = [4, 5]\n");
  CHECK(shell("cat a.cfg | warpsim run --config /dev/stdin").out == "data = [3, 6]\n");
  CHECK(contains(shell("warpsim run --config a.cfg --report a.cfg").err, "would be overwritten"));

  write("exec.cfg", "program = echo\nprogram-arg = 'a  b'\nprogram-arg = --c\n");
  CHECK(shell("warpsim exec --config exec.cfg").out == "a  b --c\n");
  CHECK(shell("warpsim exec --config exec.cfg -- echo d").out == "d\n");
}

TEST_CASE_FIXTURE(Workspace, "a fault in a config file is refused with its line") {
  const std::pair<std::string, std::string> faults[]{
      {"blok = 4", "did you mean `block`?"},
      {"colour = red", "the keys are `file`"},
      {"batch = true", "below a line `[debug]`"},
      {"[launch]", "the sections are"},
      {"--block 4", "expected a key, `=` and a value"},
      {"= 4", "x.cfg"},
      {"grid =", "the value is missing"},
      {"grid = many", "not a whole number"},
      {"stats = maybe", "neither `true` nor `false`"},
      {"report = run#1.json", "put a space before a comment"},
      {"report = \"a.json", "not closed"},
      {"print = 'a' 'b'", "text follows the closing quote"},
      {"arg = 5", "expected a name"},
      {"config = b.cfg", "give `--config` twice"},
      {"file = nowhere.ptx", "there is no file nowhere.ptx"},
      {"print = date", "there is no buffer or variable `date`"},
      {"global = g = 1", "no __device__ or __constant__ variable"},
  };
  for (const auto& [line, message] : faults) {
    write("x.cfg", scale + line);
    const Outcome outcome = shell("warpsim run --config x.cfg");
    CHECK(outcome.status == 2);
    CHECK_MESSAGE((contains(outcome.err, "x.cfg:6") && contains(outcome.err, message)), outcome.err);
  }
  write("x.cfg", std::string("\xFF\xFE"
                             "b\0l\0",
                             6));
  CHECK(contains(shell("warpsim run --config x.cfg").err, "save it as UTF-8"));
  write("x.cfg", std::string(2 << 20, '#'));
  CHECK(contains(shell("warpsim run --config x.cfg").err, "1 MiB"));
}

}  // namespace warpsim::cli
