#pragma once

#include <array>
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
  /// The innermost line that is not in a header. None if the program has no line tables.
  std::optional<CallSite> locate(const CallStack& stack);
  /// All such lines, innermost first.
  const std::vector<CallSite>& chain(const CallStack& stack);

 private:
  std::map<CallStack, std::vector<CallSite>> known_;
};

}  // namespace warpsim::host
