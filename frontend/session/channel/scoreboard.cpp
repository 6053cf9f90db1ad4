#include "frontend/session/channel/scoreboard.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <algorithm>

namespace warpsim::session {

support::Descriptor Scoreboard::create() {
  constexpr std::string_view action = "make a page to share with the program";
  support::Descriptor file(support::checked(memfd_create("warpsim", MFD_CLOEXEC), action));
  support::checked(ftruncate(file.number(), sizeof(Scoreboard)), action);
  return file;
}

Scoreboard::Mapping Scoreboard::map(const support::Descriptor& file) {
  void* const page = mmap(nullptr, sizeof(Scoreboard), PROT_READ | PROT_WRITE, MAP_SHARED, file.number(), 0);
  support::checked(page == MAP_FAILED ? -1 : 0, "share a page between warpsim and the program");
  return {static_cast<Scoreboard*>(page), [](Scoreboard* mapped) { munmap(mapped, sizeof *mapped); }};
}

void Scoreboard::count(const sim::Stats& stats) {
  ++launches;
  seconds += stats.seconds;
  flow += stats.flow;
  max_stack_depth = std::max(max_stack_depth, stats.max_stack_depth);
}

std::string identity_of_stderr() {
  struct stat file {};
  return fstat(STDERR_FILENO, &file) == 0 ? fmt::format("{}:{}", file.st_dev, file.st_ino) : "";
}

}  // namespace warpsim::session
