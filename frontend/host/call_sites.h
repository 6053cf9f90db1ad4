#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warpsim::host {

/// The return addresses of the innermost calls, padded with null. It is deep enough to get out of Thrust.
using CallStack = std::array<void*, 24>;

CallStack current_call_stack();

/// A line of the program's host code.
struct CallSite {
  std::string file;
  unsigned line = 0;

  /// `main.cu:12`
  std::string text() const;
  bool operator==(const CallSite&) const = default;
};

/// Turns call stacks into source lines. That is slow, so it is put off until a message needs one.
class CallSites {
 public:
  /// Reads a file's line tables: for each address, its line and those of the calls that were inlined to there.
  using Reader =
      std::function<std::vector<CallSite>(const std::string& file, const std::vector<std::uintptr_t>& addresses)>;

  explicit CallSites(Reader reader) : reader_(std::move(reader)) {}

  /// The innermost line that is not in a header. None if the program has no line tables.
  std::optional<CallSite> locate(const CallStack& stack);
  /// All such lines, innermost first.
  const std::vector<CallSite>& chain(const CallStack& stack);

 private:
  std::vector<CallSite> look_up(const CallStack& stack) const;

  Reader reader_;
  std::map<CallStack, std::vector<CallSite>> known_;
};

}  // namespace warpsim::host
