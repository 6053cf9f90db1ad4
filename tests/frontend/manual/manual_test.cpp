#include <fmt/core.h>

#include "frontend/cli/commands.h"
#include "frontend/cli/workspace.h"
#include "frontend/support/process.h"

namespace warpsim::cli {
namespace {

const std::string folder = support::shell_word(PROGRAM_FOLDER "/manual");

/// What is typed, and its only completion.
const std::pair<std::string, std::string> completions[]{{"ins", "inspect"},
                                                        {"run k.ptx --warp-s", "--warp-size"},
                                                        {"run k.ptx --model i", "independent"},
                                                        {"debug --warp-size 6", "64"},
                                                        {"run --draw m", "memory"},
                                                        {"view run.jsonl --events ba", "barrier"},
                                                        {"learn lock", "lockstep"},
                                                        {"exec --conf", "--config"},
                                                        {"isa redu", "redux"},
                                                        {"run --suppress dead", "deadlock"}};

/// Only CI must have every shell.
bool lacks(std::string_view shell) { return !support::find_on_path(shell) && std::getenv("CI") == nullptr; }

}  // namespace

TEST_CASE_FIXTURE(Workspace, "the man page renders without a warning, and has every option") {
  const Outcome page = shell("MANWIDTH=80 man --warnings=w -E ascii -l " + folder + "/warpsim.1");
  CHECK(page.status == 0);
  CHECK(page.err == "");
  CHECK(contains(page.out, "'data=f32[8]:iota'"));
  for (const Command& command : commands()) {
    CHECK(contains(page.out, fmt::format("Usage: warpsim {}", command.name)));
    for (const OptionSyntax& option : command.syntax().options) {
      CHECK(contains(page.out, support::trim(fmt::format("--{} {}", option.name, option.value_name))));
    }
  }
}

TEST_CASE_FIXTURE(Workspace, "bash completes commands, options, values and lessons") {
  write("complete.bash", "source " + folder + R"(/warpsim.bash
    compopt() { echo "$2"; }
    COMP_WORDS=(warpsim "$@") COMP_CWORD=$#
    _warpsim && echo "${COMPREPLY[*]}")");
  const auto offered = [&](const std::string& line) {
    return std::string(support::trim(shell("bash complete.bash " + line).out));
  };
  for (const auto& [typed, word] : completions) CHECK(offered(typed) == word);
  CHECK(offered("run --model = s") == "stack");
  CHECK(offered("run --compiler =") == "nvcc clang slang");
  CHECK(offered("run --grid ''") == "");
  CHECK(offered("run -I ''") == "dirnames");
  for (const char* file : {"run sc", "run --config sc", "exec -- app --mo", "learn ./m"})
    CHECK(offered(file) == "default");
}

TEST_CASE_FIXTURE(Workspace, "so does zsh" * doctest::skip(lacks("zsh"))) {
  for (const auto& [typed, word] : completions) {
    const std::string line =
        shell(fmt::format("timeout 60 zsh {} {} 'warpsim {}'",
                          support::shell_word(PROJECT_FOLDER "/tests/frontend/manual/complete.zsh"), folder, typed))
            .out;
    CHECK_MESSAGE(contains(line, word), line);
  }
}

TEST_CASE_FIXTURE(Workspace, "so does fish" * doctest::skip(lacks("fish"))) {
  for (const auto& [typed, word] : completions) {
    write("complete.fish", fmt::format("source {}/warpsim.fish; complete -C 'warpsim {}'", folder, typed));
    CHECK(shell("HOME=$PWD fish --no-config complete.fish").out.starts_with(word));
  }
}

}  // namespace warpsim::cli
