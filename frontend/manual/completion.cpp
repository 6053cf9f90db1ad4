#include "frontend/manual/completion.h"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>

#include "frontend/cli/commands.h"
#include "frontend/support/text.h"

namespace warpsim::manual {
namespace {

using cli::OptionSyntax;
using support::join;
using support::shell_word;

enum class Value : std::uint8_t { none, text, choice, file, folder };

Value value_of(const OptionSyntax& option) {
  const std::string& form = option.value_name;
  if (form.empty()) return Value::none;
  if (!option.choices.empty()) return Value::choice;
  if (form == "FOLDER") return Value::folder;
  return form == "FILE" || form == "OTHER" ? Value::file : Value::text;
}

cli::Syntax syntax_with_help(const cli::Command& command) {
  cli::Syntax syntax = command.syntax();
  syntax.options.push_back({.name = "help", .help = "Show the options."});
  return syntax;
}

cli::Words spellings_of(const OptionSyntax& option) {
  cli::Words spellings{"--" + option.name};
  if (!option.letter.empty()) spellings.push_back('-' + option.letter);
  return spellings;
}

/// The first sentence of the help.
std::string summary_of(const OptionSyntax& option) {
  std::string summary = option.help.substr(0, option.help.find(". "));
  if (summary.ends_with('.')) summary.pop_back();
  return summary;
}

constexpr const char* bash_script = R"sh(# Completion for warpsim.
_warpsim() {
  local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} offer= options= operands= index
  # bash splits --name=value into three words.
  if [[ $word == = ]]; then word=; elif [[ $option == = ]]; then option=${COMP_WORDS[COMP_CWORD - 2]}; fi
  COMPREPLY=()
  for ((index = 2; index < COMP_CWORD; index++)); do
    [[ ${COMP_WORDS[index]} == -- ]] && { compopt -o default 2>/dev/null; return 0; }
  done
  if ((COMP_CWORD == 1)); then
    offer='@COMMANDS@ --help --version'
  else
    case ${COMP_WORDS[1]} in
@CASES@    esac
  fi
  if [[ -z $offer ]]; then
    if [[ $word == -* ]]; then offer=$options; elif [[ $word != */* ]]; then offer=$operands; fi
  fi
  case $offer in
    @text) ;;
    @folder) compopt -o dirnames 2>/dev/null ;;
    @file | '') compopt -o default 2>/dev/null ;;
    *) mapfile -t COMPREPLY < <(compgen -W "$offer" -- "$word") ;;
  esac
  return 0
}
complete -F _warpsim warpsim
)sh";

std::string bash_case(const cli::Command& command) {
  const cli::Syntax syntax = syntax_with_help(command);
  cli::Words options;
  std::string values;
  for (const OptionSyntax& option : syntax.options) {
    options.push_back("--" + option.name);
    const Value value = value_of(option);
    if (value == Value::none) continue;
    const std::string offer = value == Value::choice ? join(option.choices, " ")
                              : value == Value::file ? "@file"
                              : value == Value::text ? "@text"
                                                     : "@folder";
    values += fmt::format("          {}) offer='{}' ;;\n", join(spellings_of(option), " | "), offer);
  }
  return fmt::format(
      "      {})\n        options='{}'\n        operands='{}'\n        case $option in\n{}        esac ;;\n",
      command.name, join(options, " "), join(syntax.operand_choices, " "), values);
}

/// A specification for `_arguments`.
std::string zsh_option(const OptionSyntax& option, const std::string& spelling) {
  const auto escaped = [](std::string text) {
    for (const std::string special : {"[", "]", ":"}) boost::replace_all(text, special, '\\' + special);
    return text;
  };
  const Value value = value_of(option);
  if (value == Value::none) return fmt::format("{}[{}]", spelling, escaped(summary_of(option)));
  const std::string action = value == Value::choice ? fmt::format("({})", join(option.choices, " "))
                             : value == Value::file ? "_files"
                             : value == Value::text ? " "
                                                    : "_files -/";
  return fmt::format("*{}{}[{}]:{}:{}", spelling, spelling.starts_with("--") ? '=' : '+', escaped(summary_of(option)),
                     escaped(option.value_name), action);
}

std::string fish_option(const OptionSyntax& option) {
  std::string words = fmt::format("-l {} -d {}", option.name, shell_word(summary_of(option)));
  if (!option.letter.empty()) words += " -s " + option.letter;
  switch (value_of(option)) {
    case Value::text:
      return words + " -x";
    case Value::choice:
      return words + fmt::format(" -x -a '{}'", join(option.choices, " "));
    case Value::file:
      return words + " -r -F";
    case Value::folder:
      return words + " -x -a '(__fish_complete_directories)'";
    case Value::none:
      break;
  }
  return words;
}

}  // namespace

std::string bash_completion() {
  cli::Words names;
  std::string cases, script = bash_script;
  for (const cli::Command& command : cli::commands()) {
    names.emplace_back(command.name);
    cases += bash_case(command);
  }
  boost::replace_first(script, "@COMMANDS@", join(names, " "));
  boost::replace_first(script, "@CASES@", cases);
  return script;
}

std::string zsh_completion() {
  std::string commands, cases;
  for (const cli::Command& command : cli::commands()) {
    const cli::Syntax syntax = syntax_with_help(command);
    commands += fmt::format("    {}\n", shell_word(fmt::format("{}:{}", command.name, command.job)));
    cases += fmt::format("  {}) _arguments -S \\\n", command.name);
    for (const OptionSyntax& option : syntax.options) {
      for (const std::string& spelling : spellings_of(option)) {
        cases += fmt::format("    {} \\\n", shell_word(zsh_option(option, spelling)));
      }
    }
    cases += syntax.operand_choices.empty() ? "    '*:file:_files' ;;\n"
                                            : fmt::format("    '*:name:({})' ;;\n", join(syntax.operand_choices, " "));
  }
  return fmt::format(R"(#compdef warpsim
if (( CURRENT == 2 )); then
  local -a names=(
{}  )
  _describe command names
  return
fi
shift words
(( CURRENT-- ))
case $words[1] in
{}esac
)",
                     commands, cases);
}

std::string fish_completion() {
  std::string script = "complete -c warpsim -n __fish_use_subcommand -f -l version -d 'Print the version'\n";
  for (const cli::Command& command : cli::commands()) {
    const cli::Syntax syntax = syntax_with_help(command);
    script += fmt::format("\ncomplete -c warpsim -n __fish_use_subcommand -f -a {} -d {}\n", command.name,
                          shell_word(command.job));
    const std::string start = fmt::format("complete -c warpsim -n '__fish_seen_subcommand_from {}'", command.name);
    if (!syntax.operand_choices.empty())
      script += fmt::format("{} -f -a '{}'\n", start, join(syntax.operand_choices, " "));
    for (const OptionSyntax& option : syntax.options) script += fmt::format("{} {}\n", start, fish_option(option));
  }
  return script;
}

}  // namespace warpsim::manual
