#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace warpsim::support {

/// A program and its arguments. No shell sees them.
using Command = std::vector<std::string>;
/// Variables to set on top of this process's own.
using Environment = std::map<std::string, std::string>;

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }

 private:
  int number_;
};

/// Passes a system call's result on. If that is negative, throws a std::system_error: "cannot `action`: cause".
int checked(int result, std::string_view action);

std::optional<std::filesystem::path> find_on_path(std::string_view name);

/// With `output`, both of the child's output streams go there. Throws isa::InputError.
pid_t start(const Command& command, const Environment& environment = {}, std::optional<int> output = std::nullopt);

struct Finished {
  int status = 0;      ///< As a shell gives it: 128 and the signal, if one killed it.
  std::string output;  ///< Of both streams.
};

/// From the status of waitpid.
int shell_status(int wait_status);

/// Throws isa::InputError if it cannot start.
Finished run_to_end(const Command& command, const Environment& environment = {});

}  // namespace warpsim::support
