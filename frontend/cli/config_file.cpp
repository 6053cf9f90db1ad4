#include "frontend/cli/config_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <filesystem>
#include <map>
#include <sstream>

#include "frontend/cli/commands.h"
#include "frontend/cli/options.h"
#include "frontend/support/text.h"
#include "isa/suggest.h"

namespace warpsim::cli {
namespace {

namespace po = boost::program_options;

constexpr std::size_t npos = std::string_view::npos;
constexpr std::size_t largest_file = std::size_t{1} << 20;

/// By command, for those that take `--config`: its options, and the keys for its operands.
std::map<std::string, Syntax> keys_by_command() {
  std::map<std::string, Syntax> keys;
  for (const Command& command : commands()) {
    Syntax syntax = command.syntax();
    if (std::erase_if(syntax.options, [](const OptionSyntax& option) { return option.name == "config"; }) == 0)
      continue;
    syntax.options.push_back(command.name == "exec"
                                 ? OptionSyntax{.name = std::string(program_key), .value_name = "PROGRAM"}
                                 : OptionSyntax{.name = std::string(input_key), .value_name = "FILE"});
    syntax.options.push_back({.name = std::string(program_argument_key), .value_name = "WORD"});
    keys.emplace(command.name, std::move(syntax));
  }
  return keys;
}

/// Boost tells no line numbers, so it gets one line at a time.
po::option split_line(std::string_view line) {
  std::istringstream stream{std::string(line)};
  try {
    return po::parse_config_file(stream, po::options_description(), /*allow_unregistered=*/true).options.at(0);
  } catch (const po::error&) {
    throw isa::InputError("expected a key, `=` and a value",
                          "as in `block = 64` or `stats = true`; `#` starts a comment");
  }
}

/// Boost ends a value at any `#`, and knows no quotes. `cut` is what it makes of `written`.
std::string whole_value(std::string_view written, const std::string& cut) {
  if (written.starts_with('"') || written.starts_with('\'')) {
    const std::size_t end = written.find(written.front(), 1);
    if (end == npos) throw isa::InputError("the quote is not closed");
    const std::string_view rest = support::trim(written.substr(end + 1));
    if (!rest.empty() && !rest.starts_with('#')) {
      throw isa::InputError("text follows the closing quote",
                            "quote the whole value, and give each value a line of its own");
    }
    return std::string(written.substr(1, end - 1));
  }
  if (cut.empty()) throw isa::InputError("the value is missing");
  const std::string_view rest = written.substr(cut.size());
  if (rest.size() > 1 && rest[0] == '#' && rest[1] != ' ' && rest[1] != '\t') {
    throw isa::InputError("this `#` may start a comment or belong to the value",
                          "put a space before a comment, or quotes round the value");
  }
  return cut;
}

/// As a shell takes them off in `x='f32[8]'` or `x=@"my data.npy"`.
std::string without_quotes(const std::string& text) {
  const bool is_quoted =
      text.size() > 2 && text.front() == text.back() && (text.front() == '"' || text.front() == '\'');
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

bool is_on(const std::string& value) {
  boost::any result;
  try {
    po::validate(result, {value}, static_cast<bool*>(nullptr), 0);
  } catch (const po::error&) {
    throw isa::InputError(fmt::format("this is a switch, and `{:.80}` is neither `true` nor `false`", value));
  }
  return boost::any_cast<bool>(result);
}

class ConfigReader {
 public:
  ConfigReader(const std::string& path, std::string_view command) : command_(command), section_(command) {
    // A pipe lies in no folder of the user's.
    const bool is_stream = path == "/dev/stdin" || path.starts_with("/dev/fd/") || path.starts_with("/proc/self/fd/");
    if (!is_stream) folder_ = std::filesystem::path(path).parent_path();
  }

  void read(const isa::Position& place) {
    const std::string_view line = support::trim(place.line_text), code = support::trim(line.substr(0, line.find('#')));
    if (code.empty()) return;
    if (code.starts_with('[') && code.ends_with(']')) return start_section(code.substr(1, code.size() - 2));
    const po::option entry = split_line(line);
    const OptionSyntax& option = option_for(entry.string_key);
    const std::string value = whole_value(support::trim(line.substr(line.find('=') + 1)), entry.value.front());
    if (section_ != command_) return;
    if (!option.value_name.empty()) {
      settings_.push_back({option.name, with_paths(option, value), place});
    } else {
      std::erase_if(switches_, [&](const Setting& setting) { return setting.name == option.name; });
      if (is_on(value)) switches_.push_back({option.name, "", place});
    }
  }

  std::vector<Setting> finish() {
    settings_.insert(settings_.end(), switches_.begin(), switches_.end());
    return std::move(settings_);
  }

 private:
  void start_section(std::string_view name) {
    section_ = support::lower_case(support::trim(name));
    if (keys_.contains(section_)) return;
    throw isa::InputError(fmt::format("there is no section `{:.80}`", section_),
                          "the sections are [run], [debug] and [exec]");
  }

  const OptionSyntax& option_for(const std::string& written) const {
    std::string key = support::lower_case(written.substr(written.starts_with("--") ? 2 : 0));
    std::ranges::replace(key, '_', '-');
    const Syntax& syntax = keys_.at(section_);
    if (const OptionSyntax* option = syntax.find(key)) return *option;
    if (key == "config") throw isa::InputError("a config file cannot name another", "give `--config` twice");
    throw isa::InputError(fmt::format("`{}` has no key `{:.80}`", section_, written), help_for(key, syntax));
  }

  std::string help_for(const std::string& key, const Syntax& syntax) const {
    for (const auto& [command, keys] : keys_) {
      if (keys.find(key) != nullptr) return fmt::format("`{0}` has it: put it below a line `[{0}]`", command);
    }
    Words names;
    for (const OptionSyntax& option : syntax.options) names.push_back(option.name);
    if (const std::optional<std::string> meant = isa::nearest(key, names)) return isa::did_you_mean(meant);
    return fmt::format("the keys are `{}`, `{}` and the long options of `warpsim {} --help`",
                       section_ == "exec" ? program_key : input_key, program_argument_key, section_);
  }

  std::string beside_file(const std::string& path) const { return path.empty() ? path : (folder_ / path).string(); }

  std::string with_paths(const OptionSyntax& option, const std::string& value) const {
    const std::string& form = option.value_name;
    if (form == "FILE" || form == "FOLDER") return beside_file(value);
    // As in a shell, a bare name is looked for on the PATH.
    if (form == "PROGRAM") return value.find('/') == npos ? value : beside_file(value);
    if (!form.ends_with("=FILE") && !form.ends_with("=VALUE")) return value;
    const auto [name, written] = parse_assignment(value);
    const std::string given = without_quotes(written);
    const std::size_t at = given.find('@');
    if (form.ends_with("=FILE")) return name + '=' + beside_file(given);
    return name + '=' +
           (at == npos ? given : given.substr(0, at + 1) + beside_file(without_quotes(given.substr(at + 1))));
  }

  const std::map<std::string, Syntax> keys_ = keys_by_command();
  std::string command_, section_;
  std::filesystem::path folder_;
  std::vector<Setting> settings_, switches_;
};

}  // namespace

std::vector<Setting> read_config(std::string_view text, const std::string& path, std::string_view command) {
  if (text.size() > largest_file) {
    throw isa::InputError(fmt::format("{} is larger than the 1 MiB that a config file may have", path),
                          "keep long lists of values in a file of their own, as in `arg = x=f32@x.csv`");
  }
  if (text.find('\0') != npos) throw isa::InputError(fmt::format("{} is not UTF-8 text", path), "save it as UTF-8");
  std::string lines(support::without_byte_order_mark(text));
  boost::replace_all(lines, "\r\n", "\n");
  std::ranges::replace(lines, '\r', '\n');
  ConfigReader reader(path, command);
  isa::Position place{path};
  for (const std::string_view line : support::split(lines, '\n')) {
    ++place.line;
    place.line_text = line;
    try {
      reader.read(place);
    } catch (const isa::InputError& error) {
      throw isa::InputError(error.what(), error.help(), place);
    }
  }
  return reader.finish();
}

}  // namespace warpsim::cli
