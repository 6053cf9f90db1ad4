// Writes the man page and the completion scripts into a folder, as part of the build.

#include <fmt/core.h>

#include <exception>

#include "frontend/manual/completion.h"
#include "frontend/manual/man_page.h"
#include "frontend/support/files.h"
#include "frontend/support/streams.h"

int main(int argc, char** argv) {
  using namespace warpsim;
  if (argc != 2) {
    support::write_stderr("Usage: warpsim_manual FOLDER\n");
    return 2;
  }
  const auto write = [&](const char* name, const std::string& text) {
    support::OutputFile file(fmt::format("{}/{}", argv[1], name));
    file.write(text);
    file.commit();
  };
  try {
    write("warpsim.1", manual::man_page());
    write("warpsim.bash", manual::bash_completion());
    write("_warpsim", manual::zsh_completion());
    write("warpsim.fish", manual::fish_completion());
  } catch (const std::exception& error) {
    support::write_stderr(fmt::format("warpsim_manual: {}\n", error.what()));
    return 2;
  }
}
