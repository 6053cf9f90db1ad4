#include <fcntl.h>
#include <unistd.h>

#include <fmt/core.h>

#include <csignal>
#include <new>

#include "frontend/cli/commands.h"
#include "frontend/cli/heap.h"
#include "frontend/support/files.h"
#include "frontend/report/render.h"
#include "frontend/support/text.h"
#include "isa/suggest.h"
#include "frontend/support/terminal.h"

namespace warpsim::cli {
namespace {

constexpr int bad_input_status = 2;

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
    return bad_input_status;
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

int refuse(const isa::InputError& error) {
  isa::Position position = error.position();
  // An outside compiler gives only a file and a line.
  if (position.line != 0 && position.line_text.empty()) {
    position.line_text = report::SourceFiles().line(position.file, position.line).value_or("");
  }
  support::write_stderr(
      report::render(isa::InputError(error.what(), error.help(), position), support::wants_colour(STDERR_FILENO)));
  return bad_input_status;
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
  cli::put_heap_on_huge_pages();
  try {
    const int status = cli::dispatch({argv + 1, argv + argc});
    support::flush_stdout();
    return status;
  } catch (const support::ClosedPipe&) {
    return cli::bad_input_status;
  } catch (const isa::InputError& error) {
    return cli::refuse(error);
  } catch (const std::bad_alloc&) {
    return cli::refuse(
        isa::InputError("out of memory", "use smaller buffers or local arrays, fewer `--threads`, or `--check none`"));
  } catch (const std::exception& error) {
    return cli::refuse(isa::InputError(error.what()));
  }
}
