#include "workspace.h"

namespace warpsim::cli {
namespace {

/// Runs each line that starts with `prompt`. The lines below it that start with `indent`, up to the end of the block,
/// must each stand in what it prints. Returns the number of commands.
int run_transcript(const Workspace& workspace, const std::string& text, const std::string& prompt,
                   const std::string& indent) {
  int commands = 0;
  std::optional<Outcome> outcome;
  for (const std::string_view line : report::split(text, '\n')) {
    if (line.starts_with(prompt)) {
      outcome = workspace.shell("exec 2>&1; " + std::string(line.substr(prompt.size())));
      CHECK_MESSAGE(outcome->status < 2, outcome->out);
      ++commands;
    } else if (line.starts_with("```") || !line.starts_with(indent)) {
      outcome.reset();
    } else if (outcome) {
      CHECK_MESSAGE(contains(outcome->out, line.substr(indent.size())), line, "\nis not in\n", outcome->out);
    }
  }
  return commands;
}

}  // namespace

TEST_CASE_FIXTURE(Workspace, "the commands in the examples and the manual print what is shown with them") {
  for (const auto& entry : std::filesystem::directory_iterator(PROJECT_FOLDER "/examples")) {
    if (entry.path().extension() != ".cu" && entry.path().extension() != ".ptx") continue;
    CHECK_MESSAGE(run_transcript(*this, report::read_file(entry.path()), "// $ ", "//   ") > 0, entry.path().string());
  }
  for (const std::string page : {"command-line.md", "findings.md"}) {
    CHECK(run_transcript(*this, report::read_file(PROJECT_FOLDER "/docs/" + page), "$ ", "") > 0);
  }
}

}  // namespace warpsim::cli
