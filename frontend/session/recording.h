#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frontend/lang/prepared_launch.h"
#include "frontend/support/temporary_folder.h"
#include "frontend/trace/recorder.h"
#include "frontend/support/files.h"

namespace warpsim::session {

struct RecordingOptions {
  std::string trace_file, html_file;
  trace::Filter filter;
  Words filter_words;  ///< What trace::Filter::add makes `filter` from, for another process.

  bool wanted() const { return !trace_file.empty() || !html_file.empty(); }
};

void add_recording_options(CommandLine& line, RecordingOptions& options);

/// --PREFIXblock, --PREFIXwarp, --PREFIXlines and --PREFIXevents. `take` gets words for trace::Filter::add.
void add_filter_options(CommandLine& line, const std::string& prefix, const CommandLine::Handler& take);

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

/// The trace and page of one launch. `run` makes one, just before the launch, only if it is wanted.
class Recording {
 public:
  Recording(const RecordingOptions& options, lang::PreparedLaunch& prepared, const sim::Options& machine);

  std::vector<sim::Observer*> observers() { return {observer_}; }
  /// However the launch ended. Puts the files in place.
  void finish(const sim::LaunchResult& result);

 private:
  RecordingFiles files_;
  trace::Recorder recorder_;
  sim::Observer* observer_;
};

}  // namespace warpsim::session
