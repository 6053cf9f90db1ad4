#pragma once

#include <string>
#include <string_view>

#include "isa/error.h"

namespace warpsim::support {

/// The reader of standard output has left, as `head` does. That ends a command, but needs no message.
class ClosedPipe : public isa::InputError {
 public:
  using InputError::InputError;
};

void write_stdout(std::string_view text);
void flush_stdout();
/// For `--help` and the like, where it is no failure if the reader leaves early.
void write_help(std::string_view text);
/// Flushes standard output first, so that the two keep their order. Never throws.
void write_stderr(std::string_view text);

/// Throws ClosedPipe or isa::InputError for this value of errno.
[[noreturn]] void fail_stdout(int error);

/// While it lives, it gets what this thread writes through the functions above. So the library prints nothing.
class CapturedStreams {
 public:
  CapturedStreams();
  ~CapturedStreams();
  CapturedStreams(const CapturedStreams&) = delete;
  CapturedStreams& operator=(const CapturedStreams&) = delete;

  /// This thread's innermost; null if it has none.
  static CapturedStreams* current();

  std::string output, errors;

 private:
  CapturedStreams* outer_;
};

}  // namespace warpsim::support
