#include "frontend/session/recording.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>

#include "frontend/viewer/page.h"
#include "frontend/support/files.h"

namespace warpsim::session {
namespace {

void check_scratch(bool succeeded) {
  if (!succeeded) throw isa::InputError(fmt::format("cannot write a temporary trace: {}", std::strerror(errno)));
}

}  // namespace

void add_filter_options(CommandLine& line, const std::string& prefix, const CommandLine::Handler& take) {
  const auto add = [&](const std::string& key, const char* value_name, const char* help) {
    line.option(prefix + key, value_name, help, [key, take](const std::string& value) { take(key + "=" + value); });
  };
  add("block", "X[,Y[,Z]]", "Only this block. May be repeated.");
  add("warp", "LIST", "Only these warps of each block, such as 0,4-7.");
  add("lines", "LIST", "Only the instructions of these source lines, such as 10-20.");
  add("events", "LIST", "Only some of step, memory, branch, stack, barrier and finding.");
  line.choices({"step", "memory", "branch", "stack", "barrier", "finding"});
}

void add_recording_options(CommandLine& line, RecordingOptions& options) {
  line.section("Recording");
  line.option("trace", "FILE", "Record what every lane did, as JSON Lines; compressed if FILE ends in .zst.",
              options.trace_file);
  line.option("html", "FILE", "Write the one-file HTML view.", options.html_file);
  add_filter_options(line, "trace-", [&options](const std::string& word) {
    options.filter.add(word);
    options.filter_words.push_back(word);
  });
}

RecordingFiles::RecordingFiles(const RecordingOptions& options)
    : compression_(options.trace_file.empty() ? trace::Compression::zstd : trace::compression_for(options.trace_file)) {
  if (!options.trace_file.empty()) trace_.emplace(options.trace_file);
  if (options.html_file.empty()) return;
  page_.emplace(options.html_file);
  scratch_ = support::temporary_file();
}

void RecordingFiles::write(std::string_view trace_bytes) {
  is_empty_ = is_empty_ && trace_bytes.empty();
  if (trace_) trace_->write(trace_bytes);
  if (scratch_)
    check_scratch(std::fwrite(trace_bytes.data(), 1, trace_bytes.size(), scratch_.get()) == trace_bytes.size());
}

void RecordingFiles::commit() {
  if (is_empty_) {
    if (trace_ || page_) support::write_stderr("warpsim: no launch was recorded, so no trace or page is written\n");
    return;
  }
  if (trace_) trace_->close();
  if (page_) {
    check_scratch(std::fflush(scratch_.get()) == 0);
    page_->write(viewer::page_of({fmt::format("/proc/self/fd/{}", fileno(scratch_.get()))}).html);
    page_->commit();
  }
  if (trace_) trace_->commit();
}

Recording::Recording(const RecordingOptions& options, lang::PreparedLaunch& prepared, const sim::Options& machine)
    : files_(options),
      recorder_([this](std::string_view bytes) { files_.write(bytes); }, files_.compression(), options.filter),
      observer_(&recorder_.begin_launch(prepared.launch, machine, prepared.context(machine.model))) {}

void Recording::finish(const sim::LaunchResult& result) {
  recorder_.end_launch(result);
  files_.commit();
}

}  // namespace warpsim::session
