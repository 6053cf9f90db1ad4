#include <fmt/core.h>

#include <regex>

#include "frontend/debugger/debugging.h"
#include "frontend/support/process.h"

namespace warpsim {
namespace {

/// One lane's value, from what `print` has answered.
std::string value_in_lane(const std::string& answer, unsigned lane) {
  std::smatch match;
  if (std::regex_match(answer, match, std::regex("(?:.*? == .*?|.*?) = (.*) in every lane\n"))) return match[1];
  std::vector<std::string> values;
  const std::regex value("  +(?!lane)(\\S+(?: \\S+)*)");
  for (const std::string_view line : support::split(answer, '\n')) {
    if (!line.starts_with("  lane")) continue;
    const std::string row(line.substr(line.find(':') + 1));
    values.insert(values.end(), std::sregex_token_iterator(row.begin(), row.end(), value, 1), {});
  }
  return lane < values.size() ? values[lane] : answer;
}

/// tests/hardware/record_variables.py has recorded them, with cuda-gdb 13.0 on an H100.
void compare_with_cuda_gdb(const Debugging& folder, const std::string& compiler) {
  for (const std::string name : {"structs", "arrays", "calls"}) {
    const std::string record = folder.read(name + ".txt");
    const std::string script = std::regex_replace(std::regex_replace(record, std::regex(" => .*"), ""),
                                                  std::regex("break .*"), "delete\n$&\ncontinue");
    const auto said = folder.answers(fmt::format("{}.cu -G --compiler {}", name, compiler), script);
    std::size_t command = 0;
    unsigned lane = 0;
    for (const std::string_view line : support::split(support::trim(record), '\n')) {
      INFO(name, ": ", std::string(line));
      command += line.starts_with("break") ? 3 : 1;
      if (line.starts_with("break")) lane = std::stoi(std::string(line.substr(line.rfind(' ')))) % 32;
      if (line.starts_with("print")) CHECK(value_in_lane(said.at(command), lane) == line.substr(line.find("=> ") + 3));
    }
  }
}

TEST_CASE_FIXTURE(Debugging, "clang's variables have the values that cuda-gdb prints") {
  compare_with_cuda_gdb(*this, "clang");
}

TEST_CASE_FIXTURE(Debugging, "nvcc's variables have the values that cuda-gdb prints" *
                                 doctest::skip(!support::find_on_path("nvcc"))) {
  compare_with_cuda_gdb(*this, "nvcc");
}

TEST_CASE_FIXTURE(Debugging, "frames are named, and have their arguments from the start") {
  const auto said = answers("calls.cu -G --compiler clang",
                            "break walk;continue;print depth;break 9;continue;backtrace;frame 2;info locals;down");
  CHECK_SAYS(said[3], "lane  0:  0  1  2  3  0  1  2  3");
  CHECK_SAYS(said[5], "at calls.cu:9\n");
  for (const char* frame : {"#0  clamp", "#1  weigh at calls.cu:13, inlined", "#2  walk at calls.cu:18",
                            "#3  chain at calls.cu:26", "#4  launched by the host at calls.cu:35"})
    CHECK_SAYS(said[6], frame);
  CHECK_SAYS(said[8], "sum = ");
  CHECK_SAYS(said[9], "#1  weigh");
  CHECK_SAYS(answers("structs.cu -G --compiler clang", "info args")[1], "bias = {low = 7, high = 0.5}\ncount = 3\n");
}

TEST_CASE_FIXTURE(Debugging, "conditions, watchpoints and `origin` take the source's expressions") {
  const auto said = answers("arrays.cu -G --compiler clang",
                            "break 15 if i == 2 && tile[y][x] > 37.5;continue;delete;watch sum;continue;delete;"
                            "origin tile[3][1];print tile[3][1]");
  CHECK_SAYS(said[2], "Breakpoint 1, lanes 30-31");
  CHECK_SAYS(said[5], "sum is written at arrays.cu:15 by lane 30");
  CHECK_SAYS(said[7], "thread (25,0,0)] transpose at arrays.cu:9");
}

TEST_CASE_FIXTURE(Debugging, "a finding names an element by the source's dimensions") {
  output("sed -i 's/__syncthreads();/tile[2][5] = x;/' arrays.cu");
  CHECK_SAYS(shell("warpsim run arrays.cu -G --compiler clang").err, "shared `tile[2][5]`");
}

TEST_CASE_FIXTURE(Debugging, "damaged DWARF costs the names and one warning") {
  write("damaged.ptx",
        ".version 8.0\n.target sm_80, debug\n.entry k() { ret; }\n.section .debug_info\n{\n.b32 9\n.b8 7\n}\n");
  const cli::Outcome outcome = shell("echo continue | warpsim debug damaged.ptx");
  CHECK(outcome.status == 0);
  CHECK(occurrences(outcome.err, "warning: the DWARF") == 1);
}

TEST_CASE_FIXTURE(Debugging, "a built program is debugged" * doctest::skip(!support::find_on_path("nvcc"))) {
  output("nvcc -G structs.cu -o program");
  const auto said = answers("-- ./program", "break structs.cu:26;continue;print count");
  CHECK_SAYS(said[3], "count = 3 in every lane");
}

TEST_CASE_FIXTURE(Debugging, "going back from a checkpoint gives the state that going forward gave") {
  write("long.ptx", R"(.entry spin(.param .u64 out) { .reg .u32 %i, %t; .reg .u64 %a; .reg .pred %p;
    ld.param.u64 %a, [out]; mov.u32 %i, 0; mov.u32 %t, %tid.x;
    LAP: mad.lo.u32 %t, %t, 5, %i; red.add.u32 [%a], %t; add.u32 %i, %i, 1; setp.lt.u32 %p, %i, 100000; @%p bra LAP;
    ret; })");
  const std::string look = "print %t;print out;print %i;";
  const auto said = answers("long.ptx --arg 'out=u32[1]:zeros'",
                            "stepi 400000;" + look + "stepi 50000;reverse-stepi 50000;" + look + "stepi 5;print %i");
  for (const std::size_t index : {2, 3, 4}) CHECK(said[index] == said[index + 5]);
  CHECK_SAYS(said[4], "79999");
  CHECK_SAYS(said[11], "80000");
}

}  // namespace
}  // namespace warpsim
