#pragma once

#include <cstddef>
#include <cstdio>
#include <span>
#include <string>
#include <string_view>

#include "isa/error.h"

namespace warpsim::support {

// Everything here reports failure as an isa::InputError that names the file and the cause.

/// Refuses a file past the limit for its extension, which docs/limits.md gives.
std::string read_file(const std::string& path);
/// For what is measured first or read twice: refuses a pipe or device.
void require_regular_file(const std::string& path);
/// Relative to the working folder, if it lies inside that.
std::string short_path(const std::string& path);

/// A file that replaces `path` only when it is whole. A device or pipe, such as /dev/stdout, is written directly.
class OutputFile {
 public:
  /// Refuses a path that cannot be written, and leaves it untouched.
  explicit OutputFile(std::string path);
  /// Discards what was not committed.
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  const std::string& path() const { return path_; }
  /// Buffered, so small pieces are cheap.
  void write(std::string_view text);
  void write(std::span<const std::byte> bytes);
  /// Ends the writing. Close each of several files before committing any, and a full disk spoils none.
  void close();
  /// Closes the file and puts it in place.
  void commit();

 private:
  void open();
  void discard();
  [[noreturn]] void fail(int error) const;

  std::string path_;
  std::string target_;     ///< `path_` with links followed; empty if it is written directly.
  std::string temporary_;  ///< Beside `target_`, while it exists.
  std::FILE* stream_ = nullptr;
  bool closed_ = false;
};

}  // namespace warpsim::support
