#include "frontend/support/descendants.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <string>

namespace warpsim::support {
namespace {

/// Every process of the machine, by its parent.
std::multimap<pid_t, pid_t> children_by_parent() {
  std::multimap<pid_t, pid_t> children;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    pid_t process = 0, parent = 0;
    if (!(std::istringstream(entry.path().filename()) >> process)) continue;
    // `PID (NAME) STATE PARENT ...`, where the name may hold anything.
    std::string status;
    std::getline(std::ifstream(entry.path() / "stat"), status, '\0');
    char state = 0;
    if (std::istringstream(status.substr(status.rfind(')') + 1)) >> state >> parent) children.emplace(parent, process);
  }
  return children;
}

}  // namespace

void adopt_orphans() { prctl(PR_SET_CHILD_SUBREAPER, 1); }

std::vector<pid_t> descendants() {
  std::multimap<pid_t, pid_t> children = children_by_parent();
  std::vector<pid_t> found{getpid()};
  for (std::size_t next = 0; next < found.size(); ++next) {
    while (const auto child = children.extract(found[next])) found.push_back(child.mapped());
  }
  found.erase(found.begin());
  return found;
}

void kill_descendants() {
  // Again and again, since one may have forked before the signal reached it.
  for (bool has_reaped = true; has_reaped;) {
    has_reaped = false;
    std::vector<pid_t> doomed = descendants();
    std::erase_if(doomed, [](pid_t process) { return kill(process, SIGKILL) != 0; });
    // Parents come first, so each has become this one's child when its turn comes.
    for (const pid_t process : doomed) has_reaped |= waitpid(process, nullptr, 0) == process;
  }
}

}  // namespace warpsim::support
