#include "frontend/debugger/console.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "frontend/report/render.h"
#include "frontend/support/files.h"
#include "frontend/support/streams.h"
#include "frontend/support/terminal.h"
#include "frontend/support/text.h"

namespace warpsim::debugger {

Console::Console(const Settings& settings)
    : write_(settings.write ? settings.write : support::write_stdout),
      colour_(!settings.write && support::wants_colour(STDOUT_FILENO)),
      batch_(settings.batch) {
  for (const std::string& path : settings.command_files) {
    const std::string text = support::read_file(path);
    for (const std::string_view line : support::split(support::without_byte_order_mark(text), '\n')) {
      if (!support::trim(line).empty()) script_.emplace_back(line);
    }
  }
}

std::optional<std::string> Console::read_input(const Completer& completer) {
  if (batch_) return std::nullopt;
  support::flush_stdout();
  if (!editor_ && isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0) editor_.emplace();
  if (editor_) return editor_->read(completer);
  std::string line;
  for (int letter = std::getchar(); letter != '\n'; letter = std::getchar()) {
    if (letter == EOF) return line.empty() ? std::nullopt : std::optional(line);
    line += static_cast<char>(letter);
  }
  return line;
}

std::optional<std::string> Console::read_command(const std::string& repeat, const Completer& completer) {
  while (true) {
    const std::optional<std::string> line = script_.empty() ? read_input(completer) : script_.front();
    if (!script_.empty()) script_.pop_front();
    if (!line) return std::nullopt;
    std::string command(support::trim(*line));
    if (command.empty()) command = repeat;
    if (command.empty() || command.starts_with('#')) continue;
    if (!editor_) say(fmt::format("{}{}\n", prompt, command));
    return command;
  }
}

void Console::say(std::string_view text) const { write_(support::terminal_safe_lines(text)); }

void Console::say_finding(const report::Diagnostic& diagnostic) const { write_(report::render(diagnostic, colour_)); }

void Console::complain(std::string_view message) {
  say(fmt::format("error: {}\n", message));
  script_failed_ = script_failed_ || !editor_;
}

}  // namespace warpsim::debugger
