#pragma once

#include <deque>
#include <optional>
#include <stdexcept>
#include <string>

#include "frontend/debugger/debugger.h"
#include "frontend/debugger/line_editor.h"

namespace warpsim::debugger {

/// Where commands come from and answers go.
class Console {
 public:
  explicit Console(const Settings& settings);

  /// Trimmed, and never a comment. An empty line on standard input gives `repeat`. None when the commands run out.
  std::optional<std::string> read_command(const std::string& repeat, const Completer& completer);
  /// Makes the text safe for a terminal.
  void say(std::string_view text) const;
  void say_finding(const report::Diagnostic& diagnostic) const;
  void complain(std::string_view message);

  /// All that is said from now on goes there.
  void divert(std::function<void(std::string_view)> write) {
    write_ = std::move(write);
    colour_ = false;
  }

  bool script_failed() const { return script_failed_; }

 private:
  std::optional<std::string> read_input(const Completer& completer);

  std::function<void(std::string_view)> write_;
  bool colour_, batch_;
  std::deque<std::string> script_;
  std::optional<LineEditor> editor_;
  bool script_failed_ = false;
};

}  // namespace warpsim::debugger
