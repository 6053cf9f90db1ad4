#pragma once

#include <string>
#include <string_view>

#include "isa/error.h"

namespace warpsim::support {

/// The exit status for bad input, for what is not supported, and for a failure of the system.
constexpr int refusal_status = 2;
/// The exit status for a bug in warpsim.
constexpr int bug_status = 3;

/// Why a command or a call cannot go on.
struct Failure {
  isa::InputError error;
  int status = refusal_status;
};

/// Sorts the exception that is being handled. An isa::InputError is about the input; std::system_error and
/// std::bad_alloc are the system's. Anything else is a bug of ours, and is called one.
Failure current_failure();

/// An error that one option's value caused.
struct OptionError : isa::InputError {
  using InputError::InputError;
  std::string option, value;
};

/// `error`, with the option and value that caused it in front.
OptionError about_option(std::string_view option, std::string_view value, const isa::InputError& error);

}  // namespace warpsim::support
