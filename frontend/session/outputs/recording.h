#pragma once

#include <cstdio>
#include <optional>
#include <string>

#include "frontend/request.h"
#include "frontend/support/files.h"
#include "frontend/support/temporary_folder.h"
#include "frontend/trace/recorder.h"

namespace warpsim::session {

/// The files of --trace and --html. Destroyed without commit(), it leaves existing files untouched.
class RecordingFiles {
 public:
  /// Refuses a path that cannot be written.
  explicit RecordingFiles(const RecordingOptions& options);

  /// How the bytes for write() are to be compressed.
  trace::Compression compression() const { return compression_; }
  void write(std::string_view trace_bytes);
  /// Makes the page, and puts the files in place.
  void commit();

 private:
  trace::Compression compression_;
  std::optional<support::OutputFile> trace_, page_;
  /// What the page is made from, as the trace may go to a pipe. It has no name, so nothing is ever left behind.
  support::File scratch_{nullptr, std::fclose};
  bool is_empty_ = true;
};

}  // namespace warpsim::session
