#include "frontend/debugger/line_editor.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <histedit.h>

#include <algorithm>
#include <cerrno>

#include "frontend/support/streams.h"
#include "frontend/support/text.h"
#include "isa/error.h"
#include "libedit_soname.h"

namespace warpsim::debugger {
namespace {

constexpr int remembered_lines = 1000;

void* load_libedit() {
  void* const library = dlopen(libedit_soname, RTLD_NOW);
  if (library != nullptr) return library;
  throw isa::InputError(fmt::format("cannot edit lines: {}", dlerror()), "install libedit, or pipe the commands in");
}

/// The debugger is part of what is loaded into users' programs, so libedit is loaded only for a prompt at a terminal.
struct Libedit {
  void* library = load_libedit();
// NOLINTNEXTLINE(bugprone-macro-parentheses): it is the name of a member.
#define WARPSIM_FUNCTION(name) decltype(&::name) name = reinterpret_cast<decltype(&::name)>(dlsym(library, #name))
  WARPSIM_FUNCTION(el_init);
  WARPSIM_FUNCTION(el_end);
  WARPSIM_FUNCTION(el_get);
  WARPSIM_FUNCTION(el_set);
  WARPSIM_FUNCTION(el_source);
  WARPSIM_FUNCTION(el_gets);
  WARPSIM_FUNCTION(el_line);
  WARPSIM_FUNCTION(el_insertstr);
  WARPSIM_FUNCTION(history_init);
  WARPSIM_FUNCTION(history_end);
  WARPSIM_FUNCTION(history);
#undef WARPSIM_FUNCTION
};

const Libedit& libedit() {
  static const Libedit functions;
  return functions;
}

const char* prompt_text(EditLine* /*editor*/) { return prompt.data(); }

}  // namespace

LineEditor::LineEditor()
    : editor_(libedit().el_init("warpsim", stdin, stdout, stderr)), history_(libedit().history_init()) {
  HistEvent ignored;
  libedit().history(history_, &ignored, H_SETSIZE, remembered_lines);
  libedit().history(history_, &ignored, H_SETUNIQUE, 1);
  libedit().el_set(editor_, EL_HIST, libedit().history, history_);
  libedit().el_set(editor_, EL_EDITOR, "emacs");
  libedit().el_set(editor_, EL_SIGNAL, 1);
  libedit().el_set(editor_, EL_PROMPT, prompt_text);
  libedit().el_set(editor_, EL_CLIENTDATA, this);
  libedit().el_set(editor_, EL_ADDFN, "complete", "Complete a command or a name", complete);
  libedit().el_set(editor_, EL_BIND, "^I", "complete", nullptr);
  libedit().el_source(editor_, nullptr);
}

LineEditor::~LineEditor() {
  libedit().el_end(editor_);
  libedit().history_end(history_);
}

std::optional<std::string> LineEditor::read(const Completer& completer) {
  completer_ = &completer;
  while (true) {
    int length = 0;
    const char* line = libedit().el_gets(editor_, &length);
    if (line != nullptr) {
      HistEvent ignored;
      if (!support::trim(line).empty()) libedit().history(history_, &ignored, H_ENTER, line);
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
  libedit().el_get(editor, EL_CLIENTDATA, &self);
  const LineInfo& info = *libedit().el_line(editor);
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
    libedit().el_insertstr(editor, (words.size() == 1 ? added + " " : added).c_str());
    return CC_REFRESH;
  }
  std::fputs(("\n" + support::terminal_safe(support::join(words, "  ")) + "\n").c_str(), stdout);
  return CC_REDISPLAY;
}

}  // namespace warpsim::debugger
