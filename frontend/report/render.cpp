#include "frontend/report/render.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "frontend/report/frames.h"
#include "frontend/support/files.h"
#include "frontend/support/text.h"

namespace warpsim::report {
namespace {

// Parameters of the terminal's "select graphic rendition".
constexpr std::string_view bold = "1", red = "1;31", yellow = "1;33", blue = "1;34";

constexpr std::size_t widest_excerpt = 140, widest_labelled_marker = 60;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

std::size_t width_of(std::string_view text) { return text.size() - std::ranges::count_if(text, continues_character); }

/// Safe, and with tabs as spaces so that markers line up.
std::string displayed(std::string_view source) {
  std::string shown;
  for (const char c : support::terminal_safe(source)) shown.append(c == '\t' ? 4 : 1, c == '\t' ? ' ' : c);
  return shown;
}

/// The nearest start of a character at or before `at`.
std::size_t boundary(std::string_view text, std::size_t at) {
  at = std::min(at, text.size());
  while (at > 0 && at < text.size() && continues_character(text[at])) --at;
  return at;
}

std::string clipped(std::string_view source) {
  if (source.size() <= widest_excerpt) return displayed(source);
  return displayed(source.substr(0, boundary(source, widest_excerpt))) + "...";
}

/// Builds one message, line by line.
class Page {
 public:
  Page(bool colour, std::uint32_t last_line) : colour_(colour), gutter_(std::to_string(last_line).size()) {}

  void headline(std::string_view style, std::string_view level, std::string_view message) {
    text_ += paint(style, level) + paint(bold, ": " + support::terminal_safe_lines(message)) + '\n';
  }
  void location(std::string_view arrow, std::string_view place) {
    text_ += fmt::format("{:{}}{} {}\n", "", gutter_, paint(blue, arrow), support::terminal_safe(place));
  }
  void row(std::string_view number = {}, std::string_view content = {}) {
    text_ += paint(blue, fmt::format("{:>{}} |", number, gutter_));
    text_ += fmt::format("{}{}\n", content.empty() ? "" : " ", content);
  }
  void gap() { text_ += paint(blue, "...") + '\n'; }
  /// Text under a line of source, `indent` columns in.
  void annotation(std::size_t indent, std::string_view style, std::string_view text) {
    row({}, std::string(indent, ' ') + paint(style, support::terminal_safe(support::trim_end(text))));
  }
  void footer(std::string_view title, std::string_view message) {
    if (message.empty()) return;
    std::string lead = fmt::format("{:{}} {} {}: ", "", gutter_, paint(blue, "="), paint(bold, title));
    for (const std::string_view line : support::split(support::trim(message), '\n')) {
      text_ += lead + support::terminal_safe(line) + '\n';
      lead.assign(gutter_ + title.size() + 5, ' ');
    }
  }
  const std::string& text() const { return text_; }

 private:
  std::string paint(std::string_view style, std::string_view text) const {
    return colour_ ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : std::string(text);
  }

  bool colour_;
  std::size_t gutter_;
  std::string text_;
};

std::string_view style_of(sim::Severity severity) { return severity == sim::Severity::error ? red : yellow; }

/// PTX gives no end column, so the whole statement is underlined. Further marks of that line stand below the first.
void underline(Page& page, const std::string& shown, const Mark& mark, std::string_view primary_style, bool is_first) {
  const std::string_view statement = support::trim(std::string_view(shown).substr(0, shown.find(" //")));
  const std::string_view style = mark.is_primary ? primary_style : blue;
  const std::size_t indent = statement.data() - shown.data(), width = std::max<std::size_t>(width_of(statement), 1);
  const std::string marks(width, mark.is_primary ? '^' : '-');
  const bool beside = indent + width <= widest_labelled_marker;
  if (is_first) page.annotation(indent, style, beside ? marks + ' ' + mark.text : marks);
  if (!is_first || !beside) page.annotation(beside ? indent + width + 1 : indent, style, mark.text);
}

std::string excerpt_of(const Mark& mark) {
  if (!support::trim(mark.source_text).empty()) return clipped(mark.source_text);
  return fmt::format("{} // PTX line {}; the source was not found", clipped(mark.label->ptx_text),
                     mark.label->site.ptx_line);
}

void show_file(Page& page, const std::vector<Mark>& marks, const Mark& first, std::string_view primary_style) {
  std::multimap<std::uint32_t, const Mark*> by_line;
  for (const Mark& mark : marks) {
    if (mark.source.file == first.source.file) by_line.emplace(mark.source.line, &mark);
  }
  page.location(first.is_primary ? "-->" : ":::",
                fmt::format("{}:{}", support::short_path(first.source.file), first.source.line));
  page.row();
  std::uint32_t last_line = by_line.begin()->first;
  std::string last_shown;
  for (const auto& [line, mark] : by_line) {
    const std::string shown = excerpt_of(*mark);
    if (line > last_line + 1) page.gap();
    const bool is_first = line != last_line || shown != last_shown;
    if (is_first) page.row(std::to_string(line), shown);
    underline(page, shown, *mark, primary_style, is_first);
    last_line = line;
    last_shown = shown;
  }
}

void show_caret(Page& page, const isa::Position& position) {
  const std::string_view line = position.line_text;
  const std::size_t column = boundary(line, std::max(position.column, 1U) - 1);
  const std::size_t start = column < widest_excerpt ? 0 : boundary(line, column - widest_excerpt / 2);
  const std::string lead = start == 0 ? "" : "...";
  page.row();
  page.row(std::to_string(position.line), lead + clipped(line.substr(start, line.find_last_not_of('\r') + 1 - start)));
  if (position.column != 0) page.annotation(width_of(lead + displayed(line.substr(start, column - start))), red, "^");
}

}  // namespace

std::string render(const Diagnostic& diagnostic, bool colour) {
  std::uint32_t last_line = 0;
  const std::vector<Mark> marks = marks_of(diagnostic.labels);
  for (const Mark& mark : marks) last_line = std::max(last_line, mark.source.line);
  Page page(colour, last_line);
  page.headline(style_of(diagnostic.severity),
                fmt::format("{}[{}]", name_of(diagnostic.severity), support::terminal_safe(diagnostic.kind)),
                support::terminal_safe(diagnostic.headline));
  std::vector<std::string_view> files;
  for (const Mark& mark : marks) {
    if (std::ranges::find(files, mark.source.file) != files.end()) continue;
    files.emplace_back(mark.source.file);
    show_file(page, marks, mark, style_of(diagnostic.severity));
  }
  for (const std::string& note : diagnostic.notes) page.footer("note", note);
  page.footer("help", diagnostic.help);
  return page.text();
}

std::string render(const isa::InputError& error, bool colour) {
  const isa::Position& position = error.position();
  Page page(colour, position.line);
  page.headline(red, "error", error.what());
  if (!position.file.empty()) {
    std::string place = position.file;
    if (position.line != 0) place += fmt::format(":{}", position.line);
    if (position.column != 0) place += fmt::format(":{}", position.column);
    page.location("-->", place);
  }
  if (!support::trim(position.line_text).empty()) show_caret(page, position);
  page.footer("help", error.help());
  return page.text();
}

}  // namespace warpsim::report
