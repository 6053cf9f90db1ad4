#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct editline;
struct history;

namespace warpsim::debugger {

constexpr std::string_view prompt = "(warpsim) ";

/// Gives the words that may stand at the end of a line; `is_command` if it is the line's first word.
using Completer = std::function<std::vector<std::string>(bool is_command)>;

/// Reads lines from a terminal, with editing, history and completion.
class LineEditor {
 public:
  LineEditor();
  ~LineEditor();
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;

  /// None at the end of input. Ctrl-C drops the line.
  std::optional<std::string> read(const Completer& completer);

 private:
  static unsigned char complete(editline* editor, int key);

  editline* editor_;
  struct history* history_;
  const Completer* completer_ = nullptr;
};

}  // namespace warpsim::debugger
