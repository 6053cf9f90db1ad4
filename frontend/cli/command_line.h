#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isa/error.h"
#include "sim/launch.h"
#include "frontend/support/errors.h"
#include "frontend/support/numbers.h"

namespace warpsim::cli {

/// The words after the command's name.
using Words = std::vector<std::string>;

struct Operands {
  Words files;     ///< Words that belong to no option.
  Words trailing;  ///< Those after `--`.
};

struct OptionSyntax {
  std::string section, name;
  std::string letter;      ///< The short form, if it has one.
  std::string value_name;  ///< Empty for a switch. FILE and FOLDER stand for paths.
  std::string help;
  Words choices;  ///< The values that a shell offers.
};

/// What `--help`, the man page, shell completion and the reader of config files know of a command.
struct Syntax {
  std::string usage, examples;
  std::vector<OptionSyntax> options;
  Words operand_choices;  ///< With none, the operands are files.

  /// By long name; null if there is none.
  const OptionSyntax* find(std::string_view name) const;
};

/// One occurrence of an option.
struct Setting {
  std::string name, value;
  isa::Position origin;  ///< In a config file; empty for the command line.
};

struct Request {
  std::vector<Setting> settings;
  Operands operands;
};

/// The options of one command. Names are Boost.Program_options': `trace` or `include,I`.
class CommandLine {
 public:
  using Handler = std::function<void(const std::string&)>;

  /// `--help` prints `usage`, the options, and `examples`.
  CommandLine(std::string usage, std::string examples);

  /// Starts a heading of `--help`.
  void section(std::string title);
  void flag(std::string name, std::string help, bool& target);
  /// `handler` gets each occurrence in order. An isa::InputError from it is prefixed with the option and its value.
  void option(std::string name, std::string value_name, std::string help, Handler handler);
  /// The last occurrence counts.
  void option(std::string name, std::string value_name, std::string help, std::string& target);
  /// Every occurrence counts.
  void option(std::string name, std::string value_name, std::string help, Words& target);

  /// Gives the latest option its OptionSyntax::choices. A value name such as `a|b` does so by itself.
  void choices(Words values);

  const Syntax& syntax() const { return syntax_; }

  /// None if `--help` was asked for, and has been printed. Throws isa::InputError.
  std::optional<Request> read(const Words& words) const;
  /// Calls the option's handler. Throws OptionError.
  void apply(const Setting& setting) const;
  /// Reads, and applies all.
  std::optional<Operands> parse(const Words& words) const;

 private:
  Syntax syntax_;
  std::vector<Handler> handlers_;  ///< By Syntax::options.
  std::string section_ = "Options";
};

/// An error that one option's value caused.
struct support::OptionError : isa::InputError {
  using InputError::InputError;

  std::string option, value;
};

/// `error`, with the option and value that caused it in front.
support::OptionError support::about_option(std::string_view option, std::string_view value, const isa::InputError& error);

/// A whole number in decimal or 0x form. Throws isa::InputError.
std::uint64_t support::parse_count(std::string_view text, std::uint64_t least = 0,
                          std::uint64_t most = std::numeric_limits<std::uint64_t>::max());
/// `X[,Y[,Z]]`. Parts that are left out are `least`: 1 for a size, 0 for an index. Throws isa::InputError.
sim::Dim3 support::parse_dim3(std::string_view text, std::uint32_t least = 1);

}  // namespace warpsim::cli
