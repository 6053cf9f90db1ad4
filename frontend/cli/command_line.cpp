#include "frontend/cli/command_line.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <sstream>

#include "frontend/support/files.h"
#include "frontend/support/text.h"
#include "isa/suggest.h"
#include "frontend/support/errors.h"
#include "frontend/support/numbers.h"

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

std::optional<Request> CommandLine::read(const Words& words) const {
  const auto dashes = std::ranges::find(words, "--");
  const po::options_description description = describe(syntax_.options);
  const std::vector<po::option> given = tokenise({words.begin(), dashes}, description);
  if (std::ranges::find(given, "help", &po::option::string_key) != given.end()) {
    std::ostringstream text;
    text << syntax_.usage << '\n' << description << '\n' << syntax_.examples;
    support::write_help(text.str());
    return std::nullopt;
  }
  Request request;
  request.operands.trailing.assign(dashes == words.end() ? dashes : dashes + 1, words.end());
  for (const po::option& option : given) {
    const std::string value = option.value.empty() ? "" : option.value.front();
    if (option.position_key >= 0) {
      request.operands.files.push_back(value);
    } else if (value.starts_with("--") && option.original_tokens.size() > 1) {
      throw isa::InputError(fmt::format("`--{}` needs a value, but `{}` follows it", option.string_key, value));
    } else {
      request.settings.push_back({option.string_key, value});
    }
  }
  return request;
}

void CommandLine::apply(const Setting& setting) const {
  try {
    handlers_[syntax_.find(setting.name) - syntax_.options.data()](setting.value);
  } catch (const isa::InputError& error) {
    throw support::about_option("--" + setting.name, setting.value, error);
  }
}

std::optional<Operands> CommandLine::parse(const Words& words) const {
  std::optional<Request> request = read(words);
  if (!request) return std::nullopt;
  for (const Setting& setting : request->settings) apply(setting);
  return std::move(request->operands);
}

support::OptionError support::about_option(std::string_view option, std::string_view value, const isa::InputError& error) {
  constexpr std::size_t longest_value = 80;
  const std::string message = fmt::format("{} {:.{}}{}: {}", option, value, longest_value,
                                          value.size() > longest_value ? "..." : "", error.what());
  support::OptionError result(message, error.help(), error.position());
  result.option = option;
  result.value = value;
  return result;
}

std::uint64_t support::parse_count(std::string_view text, std::uint64_t least, std::uint64_t most) {
  text = support::trim(text);
  std::uint64_t number = 0;
  const std::errc error = support::read_number(text, number);
  if (error == std::errc::invalid_argument) {
    throw isa::InputError(fmt::format("`{}` is not a whole number of {} or more", text, least));
  }
  if (error != std::errc{} || number > most) throw isa::InputError(fmt::format("{} is more than {}", text, most));
  if (number < least) throw isa::InputError(fmt::format("it must be at least {}", least));
  return number;
}

sim::Dim3 support::parse_dim3(std::string_view text, std::uint32_t least) {
  std::array<std::uint32_t, 3> size{least, least, least};
  const std::vector<std::string_view> parts = support::split(text, ',');
  try {
    if (parts.size() > size.size()) throw isa::InputError("there are only three dimensions");
    for (std::size_t axis = 0; axis < parts.size(); ++axis) {
      size[axis] = support::parse_count(parts[axis], least, std::numeric_limits<std::uint32_t>::max());
    }
  } catch (const isa::InputError& error) {
    throw isa::InputError(error.what(), "write X, X,Y or X,Y,Z, as in `16,16`");
  }
  return {size[0], size[1], size[2]};
}

}  // namespace warpsim::cli
