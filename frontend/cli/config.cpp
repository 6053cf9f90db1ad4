#include "frontend/cli/config.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "frontend/cli/config_file.h"
#include "frontend/support/errors.h"
#include "frontend/support/files.h"
#include "frontend/support/text.h"

namespace warpsim::cli {
namespace {

using Settings = std::vector<Setting>;

bool is_operand(const Setting& setting) {
  return setting.name == input_key || setting.name == program_key || setting.name == program_argument_key;
}

/// What a setting is about: `data` of `--arg data=...` and of `--print data`. None if it is of no name.
std::optional<std::string> subject_of(const Setting& setting, const Syntax& syntax) {
  const OptionSyntax* option = syntax.find(setting.name);
  if (option == nullptr || !option->value_name.starts_with("NAME") || option->value_name == "NAME") return std::nullopt;
  const std::string_view value = setting.value;
  return fmt::format("{} {}", setting.name, support::trim(value.substr(0, value.find('='))));
}

/// A setting of `upper` takes the place of that of `lower` with the same subject, since the order of `--arg` counts.
/// The rest follow. Operands are replaced as a whole.
void lay_over(Settings& lower, const Settings& upper, const Syntax& syntax) {
  for (const std::string_view key : {input_key, program_key, program_argument_key}) {
    if (std::ranges::find(upper, key, &Setting::name) == upper.end()) continue;
    std::erase_if(lower, [&](const Setting& setting) {
      return setting.name == key || (key == program_key && setting.name == program_argument_key);
    });
  }
  std::map<std::string, std::size_t> places;
  for (std::size_t index = 0; index < lower.size(); ++index) {
    if (const auto subject = subject_of(lower[index], syntax)) places[*subject] = index;
  }
  for (const Setting& setting : upper) {
    const auto subject = subject_of(setting, syntax);
    const auto place = subject ? places.find(*subject) : places.end();
    if (place == places.end()) {
      lower.push_back(setting);
    } else {
      lower[place->second] = setting;
    }
  }
}

Words values_of(const Settings& settings, std::string_view key) {
  Words values;
  for (const Setting& setting : settings) {
    if (setting.name == key) values.push_back(setting.value);
  }
  return values;
}

void require_inputs_to_exist(const Settings& settings) {
  std::error_code error;
  for (const Setting& setting : settings) {
    if (setting.name != input_key || std::filesystem::exists(setting.value, error) || error) continue;
    throw isa::InputError(fmt::format("there is no file {}", setting.value),
                          "a relative path starts at the config file's folder", setting.origin);
  }
}

/// Those of the command line, or else those of the files.
Operands operands_of(Operands given, const Settings& settings, std::string_view command) {
  const Words arguments = values_of(settings, program_argument_key);
  if (command == "exec") {
    const Words programs = values_of(settings, program_key);
    if (!given.files.empty() || !given.trailing.empty() || programs.empty()) return given;
    given.trailing = arguments;
    given.trailing.insert(given.trailing.begin(), programs.back());
    return given;
  }
  if (given.trailing.empty()) given.trailing = arguments;
  if (given.files.empty()) {
    require_inputs_to_exist(settings);
    given.files = values_of(settings, input_key);
  }
  return given;
}

}  // namespace

void add_config_option(CommandLine& line, Words& files) {
  line.option("config", "FILE",
              "Read options from lines such as `block = 64`; the command line overrides them. May be repeated.", files);
}

int run_with_config(std::string_view command, const CommandLine& line, const Words& words,
                    const std::function<int(Operands)>& body) {
  const std::optional<Invocation> invocation = line.read(words);
  if (!invocation) return 0;
  Settings settings;
  for (const std::string& path : values_of(invocation->settings, "config")) {
    lay_over(settings, read_config(support::read_file(path), path, command), line.syntax());
  }
  lay_over(settings, invocation->settings, line.syntax());
  try {
    for (const Setting& setting : settings) {
      if (!is_operand(setting)) line.apply(setting);
    }
    return body(operands_of(invocation->operands, settings, command));
  } catch (const support::OptionError& error) {
    const auto cause = std::ranges::find_if(settings, [&](const Setting& setting) {
      return "--" + setting.name == error.option && setting.value == error.value;
    });
    if (cause == settings.end() || !error.position().file.empty()) throw;
    throw isa::InputError(error.what(), error.help(), cause->origin);
  }
}

}  // namespace warpsim::cli
