#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warpsim::host {

/// The return addresses of the program's innermost calls, padded with null. It is deep enough to get out of Thrust.
using CallStack = std::array<void*, 24>;

/// If the thread runs Python, the stack holds the user's lines of that in place of addresses.
CallStack current_call_stack();
bool is_python(const CallStack& stack);

/// Gives the calls that lead to some work. That is slow, so it is called only when they are needed.
using StackFinder = std::function<CallStack()>;

/// A line of the program's host code or, where that has no line tables, a function.
struct CallSite {
  std::string file;
  unsigned line = 0;
  std::string function{};  ///< Only in place of a file and line.

  /// `main.cu:12`
  std::string text() const;
  /// "at main.cu:12" or "in `main`"
  std::string phrase() const;
  bool operator==(const CallSite&) const = default;
};

/// Turns call stacks into source lines. That is slow, so it is put off until a message needs one.
class CallSites {
 public:
  /// Reads a file's line tables: for each address, its line and those of the calls that were inlined to there.
  using Reader =
      std::function<std::vector<CallSite>(const std::string& file, const std::vector<std::uintptr_t>& addresses)>;

  explicit CallSites(Reader reader) : reader_(std::move(reader)) {}

  /// The innermost line that is not in a header. If the program has no line tables, the calling function.
  std::optional<CallSite> locate(const CallStack& stack);
  /// All such lines, innermost first.
  const std::vector<CallSite>& chain(const CallStack& stack);

 private:
  struct Found {
    std::vector<CallSite> lines;
    std::optional<CallSite> function;
  };

  Found look_up(const CallStack& stack) const;
  const Found& find(const CallStack& stack);

  Reader reader_;
  std::map<CallStack, Found> known_;
};

}  // namespace warpsim::host
