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

namespace boost::program_options {
class options_description;
}

namespace warpsim::cli {

/// The words after the command's name.
using Words = std::vector<std::string>;

struct Operands {
  Words files;     ///< Words that belong to no option.
  Words trailing;  ///< Those after `--`.
};

/// The options of one command. Names are Boost.Program_options': `trace`, `include,I` or `,G`.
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

  /// None if `--help` was asked for, and has been printed. Throws isa::InputError.
  std::optional<Operands> parse(const Words& words) const;

 private:
  struct Option {
    std::string section, name, value_name, help;
    Handler handler;
  };

  boost::program_options::options_description describe() const;
  void apply(const std::string& key, const std::string& value) const;

  std::string usage_, examples_, section_ = "Options";
  std::vector<Option> options_;
};

/// `error`, with the option and value that caused it in front.
isa::InputError about_option(std::string_view option, std::string_view value, const isa::InputError& error);

/// A whole number in decimal or 0x form. Throws isa::InputError.
std::uint64_t parse_count(std::string_view text, std::uint64_t least = 0,
                          std::uint64_t most = std::numeric_limits<std::uint64_t>::max());
/// `X[,Y[,Z]]`. Parts that are left out are `least`: 1 for a size, 0 for an index. Throws isa::InputError.
sim::Dim3 parse_dim3(std::string_view text, std::uint32_t least = 1);

}  // namespace warpsim::cli
