#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isa/error.h"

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

struct Invocation {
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
  std::optional<Invocation> read(const Words& words) const;
  /// Calls the option's handler. Throws OptionError.
  void apply(const Setting& setting) const;
  /// Reads, and applies all.
  std::optional<Operands> parse(const Words& words) const;

 private:
  Syntax syntax_;
  std::vector<Handler> handlers_;  ///< By Syntax::options.
  std::string section_ = "Options";
};

}  // namespace warpsim::cli
