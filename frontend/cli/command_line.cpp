#include "frontend/cli/command_line.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <sstream>

#include "frontend/support/errors.h"
#include "frontend/support/streams.h"
#include "frontend/support/text.h"
#include "isa/suggest.h"

namespace warpsim::cli {
namespace {

namespace po = boost::program_options;

constexpr unsigned help_width = 110, help_text_width = 80;

po::options_description describe(const std::vector<OptionSyntax>& options) {
  po::options_description all(help_width, help_text_width);
  all.add_options()("help,h", "Show this text.");
  for (auto next = options.begin(); next != options.end();) {
    const std::string& title = next->section;
    po::options_description group(title, help_width, help_text_width);
    for (; next != options.end() && next->section == title; ++next) {
      const std::string names = next->letter.empty() ? next->name : next->name + ',' + next->letter;
      if (next->value_name.empty()) {
        group.add_options()(names.c_str(), next->help.c_str());
      } else {
        group.add_options()(names.c_str(), po::value<std::string>()->value_name(next->value_name), next->help.c_str());
      }
    }
    all.add(group);
  }
  return all;
}

std::vector<po::option> tokenise(const Words& words, const po::options_description& description) {
  // An abbreviation that works today would stop working when an option is added.
  constexpr int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
  try {
    return po::command_line_parser(words).options(description).style(style).run().options;
  } catch (const po::unknown_option& error) {
    const std::string written = error.get_option_name(), name = written.substr(0, written.find('='));
    std::vector<std::string> known;
    for (const auto& option : description.options()) known.push_back("--" + option->long_name());
    const std::optional<std::string> meant = isa::nearest(name, known);
    throw isa::InputError(fmt::format("there is no option `{}`", name),
                          meant ? isa::did_you_mean(meant) : "`--help` lists the options");
  } catch (const po::error& error) {
    throw isa::InputError(error.what(), "`--help` lists the options");
  }
}

}  // namespace

const OptionSyntax* Syntax::find(std::string_view name) const {
  const auto found = std::ranges::find(options, name, &OptionSyntax::name);
  return found == options.end() ? nullptr : &*found;
}

CommandLine::CommandLine(std::string usage, std::string examples) : syntax_{std::move(usage), std::move(examples)} {}

void CommandLine::section(std::string title) { section_ = std::move(title); }

void CommandLine::flag(std::string name, std::string help, bool& target) {
  option(std::move(name), "", std::move(help), [&target](const std::string&) { target = true; });
}

void CommandLine::option(std::string name, std::string value_name, std::string help, Handler handler) {
  OptionSyntax& option = syntax_.options.emplace_back(OptionSyntax{
      .section = section_, .name = std::move(name), .value_name = std::move(value_name), .help = std::move(help)});
  if (const std::size_t comma = option.name.find(','); comma != std::string::npos) {
    option.letter = option.name.substr(comma + 1);
    option.name.resize(comma);
  }
  const std::vector<std::string_view> alternatives = support::split(option.value_name, '|');
  if (alternatives.size() > 1) choices({alternatives.begin(), alternatives.end()});
  handlers_.push_back(std::move(handler));
}

void CommandLine::option(std::string name, std::string value_name, std::string help, std::string& target) {
  option(std::move(name), std::move(value_name), std::move(help), [&target](const std::string& value) {
    if (value.empty()) throw isa::InputError("the value is empty");
    target = value;
  });
}

void CommandLine::option(std::string name, std::string value_name, std::string help, Words& target) {
  option(std::move(name), std::move(value_name), std::move(help),
         [&target](const std::string& value) { target.push_back(value); });
}

void CommandLine::choices(Words values) { syntax_.options.back().choices = std::move(values); }

std::optional<Invocation> CommandLine::read(const Words& words) const {
  const auto dashes = std::ranges::find(words, "--");
  const po::options_description description = describe(syntax_.options);
  const std::vector<po::option> given = tokenise({words.begin(), dashes}, description);
  if (std::ranges::find(given, "help", &po::option::string_key) != given.end()) {
    std::ostringstream text;
    text << syntax_.usage << '\n' << description << '\n' << syntax_.examples;
    support::write_help(text.str());
    return std::nullopt;
  }
  Invocation invocation;
  invocation.operands.trailing.assign(dashes == words.end() ? dashes : dashes + 1, words.end());
  for (const po::option& option : given) {
    const std::string value = option.value.empty() ? "" : option.value.front();
    if (option.position_key >= 0) {
      invocation.operands.files.push_back(value);
    } else if (value.starts_with("--") && option.original_tokens.size() > 1) {
      throw isa::InputError(fmt::format("`--{}` needs a value, but `{}` follows it", option.string_key, value));
    } else {
      invocation.settings.push_back({option.string_key, value});
    }
  }
  return invocation;
}

void CommandLine::apply(const Setting& setting) const {
  try {
    handlers_[syntax_.find(setting.name) - syntax_.options.data()](setting.value);
  } catch (const isa::InputError& error) {
    throw support::about_option("--" + setting.name, setting.value, error);
  }
}

std::optional<Operands> CommandLine::parse(const Words& words) const {
  std::optional<Invocation> invocation = read(words);
  if (!invocation) return std::nullopt;
  for (const Setting& setting : invocation->settings) apply(setting);
  return std::move(invocation->operands);
}

}  // namespace warpsim::cli
