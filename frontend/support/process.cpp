#include "frontend/support/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <system_error>

#include "frontend/support/log.h"
#include "frontend/support/text.h"
#include "isa/error.h"

namespace warpsim::support {
namespace {

std::vector<std::string> entries_of(const Environment& environment) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!environment.contains(std::string(*entry, std::strcspn(*entry, "=")))) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : environment) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

std::vector<char*> null_terminated(const std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = const_cast<char*>(words[i].c_str());
  return pointers;
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

int checked(int result, std::string_view action) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), fmt::format("cannot {}", action));
  return result;
}

std::optional<std::filesystem::path> find_on_path(std::string_view name) {
  const char* const path = std::getenv("PATH");
  for (const std::filesystem::path folder : split(path == nullptr ? "" : path, ':')) {
    const std::filesystem::path program = folder / name;
    if (access(program.c_str(), X_OK) == 0 && is_regular_file(program)) return absolute(program);
  }
  return std::nullopt;
}

pid_t start(const Command& command, const Environment& environment, std::optional<int> output) {
  std::string line = "starting";
  for (const std::string& word : command) line.append(" ").append(shell_word(word));
  log(line);
  const std::vector<std::string> entries = entries_of(environment);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output) {
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) posix_spawn_file_actions_adddup2(&actions, *output, stream);
  }
  pid_t child = 0;
  const int error = posix_spawnp(&child, command.front().c_str(), &actions, nullptr, null_terminated(command).data(),
                                 null_terminated(entries).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error == 0) return child;
  const std::string& name = command.front();
  const bool is_here = error == ENOENT && name.find('/') == std::string::npos && access(name.c_str(), X_OK) == 0;
  throw isa::InputError(fmt::format("cannot run `{}`: {}", name, std::strerror(error)),
                        is_here ? fmt::format("write `./{}`", name) : "");
}

int shell_status(int wait_status) {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

Finished run_to_end(const Command& command, const Environment& environment) {
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "make a pipe");
  const Descriptor reading(ends[0]);
  const pid_t child = start(command, environment, Descriptor(ends[1]).number());
  Finished finished;
  std::array<char, 4096> piece{};
  for (ssize_t size = 0; (size = TEMP_FAILURE_RETRY(read(reading.number(), piece.data(), piece.size()))) > 0;) {
    finished.output.append(piece.data(), size);
  }
  int wait_status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &wait_status, 0));
  finished.status = shell_status(wait_status);
  return finished;
}

}  // namespace warpsim::support
