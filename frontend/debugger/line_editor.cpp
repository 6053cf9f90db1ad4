#include "frontend/debugger/line_editor.h"

#include <histedit.h>

#include <algorithm>
#include <cerrno>

#include "frontend/support/streams.h"
#include "frontend/support/text.h"

namespace warpsim::debugger {
namespace {

constexpr int remembered_lines = 1000;

const char* prompt_text(EditLine* /*editor*/) { return prompt.data(); }

}  // namespace

LineEditor::LineEditor() : editor_(el_init("warpsim", stdin, stdout, stderr)), history_(history_init()) {
  HistEvent ignored;
  ::history(history_, &ignored, H_SETSIZE, remembered_lines);
  ::history(history_, &ignored, H_SETUNIQUE, 1);
  el_set(editor_, EL_HIST, ::history, history_);
  el_set(editor_, EL_EDITOR, "emacs");
  el_set(editor_, EL_SIGNAL, 1);
  el_set(editor_, EL_PROMPT, prompt_text);
  el_set(editor_, EL_CLIENTDATA, this);
  el_set(editor_, EL_ADDFN, "complete", "Complete a command or a name", complete);
  el_set(editor_, EL_BIND, "^I", "complete", nullptr);
  el_source(editor_, nullptr);
}

LineEditor::~LineEditor() {
  el_end(editor_);
  history_end(history_);
}

std::optional<std::string> LineEditor::read(const Completer& completer) {
  completer_ = &completer;
  while (true) {
    int length = 0;
    const char* line = el_gets(editor_, &length);
    if (line != nullptr) {
      HistEvent ignored;
      if (!support::trim(line).empty()) ::history(history_, &ignored, H_ENTER, line);
      return line;
    }
    const bool was_interrupted = length < 0 && errno == EINTR;
    support::write_stdout("\n");
    support::flush_stdout();
    if (!was_interrupted) return std::nullopt;
  }
}

unsigned char LineEditor::complete(EditLine* editor, int /*key*/) {
  LineEditor* self = nullptr;
  el_get(editor, EL_CLIENTDATA, &self);
  const LineInfo& info = *el_line(editor);
  const std::string_view line(info.buffer, info.cursor);
  const std::string_view typed = line.substr(line.rfind(' ') + 1);
  std::vector<std::string> words = (*self->completer_)(support::trim(line).size() == typed.size());
  std::erase_if(words, [&](const std::string& word) { return !word.starts_with(typed); });
  std::ranges::sort(words);
  words.erase(std::unique(words.begin(), words.end()), words.end());
  if (words.empty()) return CC_ERROR;

  const auto common_end = std::ranges::mismatch(words.front(), words.back()).in1;
  const std::string added(words.front().begin() + std::ssize(typed), common_end);
  if (words.size() == 1 || !added.empty()) {
    el_insertstr(editor, (words.size() == 1 ? added + " " : added).c_str());
    return CC_REFRESH;
  }
  std::fputs(("\n" + support::terminal_safe(support::join(words, "  ")) + "\n").c_str(), stdout);
  return CC_REDISPLAY;
}

}  // namespace warpsim::debugger
