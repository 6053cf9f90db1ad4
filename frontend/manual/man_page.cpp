#include "frontend/manual/man_page.h"

#include <fmt/core.h>

#include <boost/algorithm/string/case_conv.hpp>

#include "frontend/cli/commands.h"
#include "frontend/support/text.h"

namespace warpsim::manual {
namespace {

constexpr const char* closing = R"(.SH ENVIRONMENT
.TP
.B NO_COLOR
If set, nothing is coloured.
.TP
.B XDG_CACHE_HOME
Builds of CUDA source are kept in its folder \fIwarpsim\fR. Default \fI\(ti/.cache\fR.
.SH FILES
.TP
.I share/warpsim/examples
Under the installation's prefix: the lessons, and a faulty and a repaired kernel for each kind of finding.
.TP
.I share/doc/warpsim/docs
The manual.
)";

/// One line of text that stays text, and that can be pasted into a shell. What `--help` puts in backquotes is bold.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  bool is_bold = false;
  for (const char letter : text) {
    if (letter == '`') {
      is_bold = !is_bold;
      escaped += is_bold ? "\\fB" : "\\fR";
    } else {
      escaped += letter == '-' ? "\\-" : letter == '\'' ? "\\(aq" : letter == '\\' ? "\\e" : std::string(1, letter);
    }
  }
  return escaped;
}

/// Indented lines are examples and tables, and each keeps a line of its own.
std::string paragraphs(std::string_view text) {
  std::string page = ".PP\n";
  for (const std::string_view line : support::split(support::trim(text), '\n')) {
    if (line.starts_with(' ')) {
      page += fmt::format(".RS 6\n.ti -4\n{}\n.RE\n", roff(support::trim(line)));
    } else {
      page += line.empty() ? ".PP\n" : roff(line) + '\n';
    }
  }
  return page;
}

std::string section_of(const cli::Command& command) {
  const cli::Syntax syntax = command.syntax();
  std::string page =
      fmt::format(".SH \"WARPSIM {}\"\n{}", boost::to_upper_copy(std::string(command.name)), paragraphs(syntax.usage));
  std::string_view heading;
  for (const cli::OptionSyntax& option : syntax.options) {
    if (option.section != heading) page += fmt::format(".SS {}\n", roff(option.section));
    heading = option.section;
    const std::string letter = option.letter.empty() ? "" : fmt::format("`-{}`, ", option.letter);
    page += fmt::format(".TP\n{}{}\n{}\n", roff(fmt::format("{}`--{}`", letter, option.name)),
                        option.value_name.empty() ? "" : fmt::format(" \\fI{}\\fR", roff(option.value_name)),
                        roff(option.help));
  }
  return page + paragraphs(syntax.examples);
}

}  // namespace

std::string man_page() {
  std::string page = fmt::format(".TH WARPSIM 1 \"\" \"warpsim " WARPSIM_VERSION
                                 "\"\n.nh\n.ad l\n.SH NAME\nwarpsim \\- {}\n"
                                 ".SH SYNOPSIS\n{}\n.br\n{}\n.SH COMMANDS\n",
                                 cli::program_job, roff("`warpsim` COMMAND [options]"),
                                 roff("`warpsim` [COMMAND] `--help` | `--version`"));
  for (const cli::Command& command : cli::commands()) {
    page +=
        fmt::format(".TP\n{}\n{}.\n", roff(fmt::format("`{}` {}", command.name, command.operands)), roff(command.job));
  }
  for (const cli::Command& command : cli::commands()) page += section_of(command);
  return page + closing;
}

}  // namespace warpsim::manual
