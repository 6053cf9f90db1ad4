#include <fcntl.h>
#include <unistd.h>

#include <fmt/core.h>

#include <csignal>

#include "frontend/cli/commands.h"
#include "frontend/report/render.h"
#include "frontend/support/errors.h"
#include "frontend/support/streams.h"
#include "frontend/support/terminal.h"
#include "frontend/support/text.h"
#include "isa/suggest.h"

namespace warpsim::cli {
namespace {

std::string overview() {
  std::string text = fmt::format("warpsim {}.\n\nUsage: warpsim COMMAND [options]\n\nCommands:\n", program_job);
  for (const Command& command : commands()) {
    text += fmt::format("  {:<17}{}\n", fmt::format("{} {}", command.name, command.operands), command.job);
  }
  return text + R"(
Examples:
  warpsim run main.cu
  warpsim run scale.ptx --block 8 --arg 'data=f32[8]:iota' --arg factor=2.5 --print data
  warpsim inspect scale.ptx
  warpsim learn stack

`warpsim COMMAND --help` lists a command's options, and `warpsim --version` prints the version.
)";
}

int dispatch(const Words& words) {
  if (words.empty()) {
    support::write_stderr(overview());
    return support::refusal_status;
  }
  const std::string& name = words.front();
  if (name == "help" && words.size() > 1) return dispatch({words[1], "--help"});
  if (name == "help" || name == "--help" || name == "-h") {
    support::write_help(overview());
    return 0;
  }
  if (name == "--version") {
    support::write_help("warpsim " WARPSIM_VERSION "\n");
    return 0;
  }
  Words names;
  for (const Command& command : commands()) {
    if (command.name == name) return command.run({words.begin() + 1, words.end()});
    names.emplace_back(command.name);
  }
  std::string help = isa::did_you_mean(isa::nearest(name, names));
  if (access(name.c_str(), F_OK) == 0) help = "to run that file: warpsim run " + support::shell_word(name);
  throw isa::InputError(fmt::format("there is no command `{}`", name),
                        help.empty() ? "`warpsim --help` lists the commands" : help);
}

int give_up(const support::Failure& failure) {
  const isa::InputError& error = failure.error;
  isa::Position position = error.position();
  // An outside compiler gives only a file and a line.
  if (position.line != 0 && position.line_text.empty()) {
    position.line_text = report::SourceFiles().line(position.file, position.line).value_or("");
  }
  support::write_stderr(
      report::render(isa::InputError(error.what(), error.help(), position), support::wants_colour(STDERR_FILENO)));
  return failure.status;
}

}  // namespace
}  // namespace warpsim::cli

int main(int argc, char** argv) {
  using namespace warpsim;
  // Otherwise a file that is opened later takes the place of a closed stream, and gets what is printed.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
  // These become failed writes, so that no file is left half made. Unlike SIG_IGN, a handler is not passed on to child
  // programs.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, [](int) {});
  try {
    const int status = cli::dispatch({argv + 1, argv + argc});
    support::flush_stdout();
    return status;
  } catch (const support::ClosedPipe&) {
    return support::refusal_status;
  } catch (const std::exception&) {
    return cli::give_up(support::current_failure());
  }
}
