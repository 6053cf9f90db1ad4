#include "docs/page.h"

#include <algorithm>
#include <iterator>
#include <regex>
#include <sstream>
#include <utility>

#include "frontend/support/text.h"

namespace warpsim::docs {
namespace {

bool matches(const std::string& text, const char* pattern) { return std::regex_search(text, std::regex(pattern)); }

std::string without_comment(const std::string& command) {
  return squeezed(command.substr(0, (' ' + command).find(" # ")));
}

class PageReader {
 public:
  explicit PageReader(std::string_view markdown) {
    for (const std::string_view line : support::split(markdown, '\n')) lines_.emplace_back(line);
  }

  std::vector<Step> read() {
    while (next_ < lines_.size()) {
      const std::string_view line = support::trim(lines_[next_]);
      if (line.starts_with("```")) {
        read_block(std::string(line.substr(3)));
      } else if (line.empty()) {
        ++next_;
      } else if (lines_[next_].starts_with("    ")) {
        read_command(0);
      } else {
        read_paragraph();
      }
    }
    return steps_;
  }

 private:
  bool is_before_fence() const { return next_ < lines_.size() && !support::trim(lines_[next_]).starts_with("```"); }

  void read_command(std::size_t prompt) {
    Step step{.line = next_ + 1};
    std::string text = lines_[next_++].substr(prompt);
    while (text.ends_with('\\')) text.replace(text.size() - 1, 1, lines_.at(next_++));
    step.command = without_comment(text);
    if (!step.command.empty()) steps_.push_back(step);
  }

  void read_block(const std::string& language) {
    const bool is_shell = language == "sh" || language == "bash" || language == "shell";
    const bool is_output = language == "text" && std::exchange(follows_shell_, false);
    const std::size_t before = steps_.size();
    std::smatch name;
    ++next_;
    if (!is_shell && std::regex_match(lines_.at(next_), name, std::regex(R"((?://|#) ([\w/-]+\.\w+))"))) {
      steps_.push_back({.line = next_ + 1, .file = name[1]});
    }
    while (is_before_fence()) {
      if (is_shell || lines_[next_].starts_with("$ ")) {
        read_command(lines_[next_].starts_with("$ ") ? 2 : 0);
      } else if (language.empty() && is_command(lines_[next_])) {
        read_command(0);
      } else {
        if (is_output || steps_.size() > before) steps_.back().shown.push_back(lines_[next_]);
        ++next_;
      }
    }
    if (is_output) steps_.back().shown_apart = true;
    follows_shell_ = is_shell && steps_.size() > before;
    ++next_;
  }

  /// A table's rows count as one each. Elsewhere code may run over the end of a line.
  void read_paragraph() {
    follows_shell_ = false;
    const unsigned first = next_ + 1;
    std::string text = lines_[next_++];
    while (!text.starts_with('|') && is_before_fence() && !lines_[next_].empty()) text += '\n' + lines_[next_++];
    unsigned line = first;
    bool is_code = false;
    for (const std::string_view part : support::split(text, '`')) {
      const std::string code = std::regex_replace(squeezed(part), std::regex(R"(\\\|)"), "|");
      if (is_code && is_command(code)) steps_.push_back({.line = line, .command = code, .is_inline = true});
      line += std::ranges::count(part, '\n');
      is_code = !is_code;
    }
  }

  static bool is_command(const std::string& code) {
    static const std::regex start(
        R"(^(\w+=\S+ )*((build/)?warpsim|cmake|ctest|cpack|apt|apt-get|dpkg|sudo|man|tsc|jq|git|tar|python3|(\.|\.ci|tests|examples)/\S+) \S)");
    return std::regex_search(code, start);
  }

  std::vector<std::string> lines_;
  unsigned next_ = 0;
  bool follows_shell_ = false;
  std::vector<Step> steps_;
};

}  // namespace

std::vector<Step> steps_of_page(std::string_view markdown) { return PageReader(markdown).read(); }

std::vector<Step> steps_of_example(std::string_view source) {
  std::vector<Step> steps;
  unsigned number = 0;
  for (const std::string_view line : support::split(source, '\n')) {
    ++number;
    if (line.starts_with("// $ ")) {
      steps.push_back({.line = number, .command = std::string(line.substr(5))});
    } else if (line.starts_with("//   ") && !steps.empty() &&
               steps.back().line + steps.back().shown.size() + 1 == number) {
      steps.back().shown.emplace_back(line.substr(5));
    }
  }
  return steps;
}

bool is_synopsis(const Step& step) {
  const std::string words = std::regex_replace(step.command, std::regex(R"('[^']*'|-[DG] ?\S+|=(ON|OFF)\b)"), "");
  return matches(words, R"([ \[=][A-Z][A-Z_]*($|[ \]/]|\.\.\.))") ||
         (step.is_inline &&
          matches(step.command, "^warpsim (run|exec|debug|view|inspect)( --(?!config)[a-z-]+( [0-9]+)?)?$"));
}

std::string squeezed(std::string_view text) {
  std::istringstream words{std::string(text)};
  return support::join({std::istream_iterator<std::string>(words), {}}, " ");
}

}  // namespace warpsim::docs
